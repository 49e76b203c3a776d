import uuid

import requests
from playwright.sync_api import expect

from tests.linkserver.serving import LEFT, Client


def test_a_manager_adds_a_colleague_who_signs_in_and_is_deactivated(server, page, new_page, accessible):
    name = f"佐藤 {uuid.uuid4().hex[:6]}"
    page.goto("/admin/")
    page.get_by_role("link", name="Colleagues").first.click()
    page.get_by_role("link", name="Add a colleague").click()
    accessible(page)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Looks at collections").check()
    password = page.get_by_label("Password").input_value()
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("row", name=name)).to_contain_text("Viewer")
    accessible(page)

    theirs = new_page(server)
    theirs.goto("/")
    theirs.locator("[name=username]").fill(name)
    theirs.locator("[name=password]").fill(password)
    theirs.keyboard.press("Enter")
    expect(theirs.get_by_role("link", name="Tokens")).to_be_visible()
    expect(theirs.get_by_role("link", name="Colleagues")).to_have_count(0)

    page.get_by_role("link", name=name).click()
    accessible(page)
    page.get_by_label("Also decides").check()
    page.get_by_role("button", name="Save the role").click()
    expect(page.get_by_role("row", name=name)).to_contain_text("Reviewer")
    page.get_by_role("link", name=name).click()
    page.get_by_role("button", name="Deactivate").click()
    expect(page.get_by_role("row", name=name)).to_contain_text("Deactivated")
    theirs.reload()
    expect(theirs.locator("[name=password]")).to_be_visible()


def test_a_manager_makes_and_revokes_both_kinds_of_token(server, api, page, accessible):
    name = uuid.uuid4().hex
    api.wait(api.upload(LEFT, name)["job"])
    page.context.grant_permissions(["clipboard-read"])
    page.goto("/admin/")
    page.get_by_role("link", name="Tokens").click()
    page.get_by_label("What it is for").fill(name)
    page.get_by_role("button", name="Make a token").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    accessible(page)
    script = Client(server.url, page.evaluate("navigator.clipboard.readText()"))
    assert script.get("jobs/").status_code == 200
    page.get_by_role("row", name=name).get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("The token no longer works.")).to_be_visible()
    assert script.get("jobs/").status_code == 401

    page.get_by_role("link", name="OpenRefine addresses").click()
    accessible(page)
    page.get_by_label("Dataset").select_option(label=name)
    page.get_by_role("button", name="Make an address").click()
    address = page.get_by_label("Copy this address now").input_value()
    assert requests.get(address).json()["name"] == f"{name} (linkserver)"
    page.get_by_role("link", name="Make another").click()
    expect(page.get_by_role("row", name=name)).not_to_contain_text("Not yet")
    page.get_by_role("row", name=name).get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("The address no longer works.")).to_be_visible()
    assert requests.get(address).status_code == 401
