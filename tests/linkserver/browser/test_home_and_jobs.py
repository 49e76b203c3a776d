import csv

from django.db import connection
from playwright.sync_api import expect

from tests.linkserver.holding import held
from tests.linkserver.serving import LEFT, RIGHT, eventually


def is_deleting_records():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'DELETE FROM _datasets_record%'")
        return cursor.fetchone()[0]


def test_an_import_is_watched_cancelled_and_tried_again(api, page, accessible):
    with held("datasets_record"):
        api.upload(LEFT, "Held prints")
        page.goto("/admin/")
        under_way = page.get_by_role("link", name="Import: Held prints")
        expect(under_way).to_contain_text("Reading the file")
        accessible(page)
        under_way.click()
        expect(page.locator("[aria-current=step]")).to_contain_text("Reading the file")
        expect(page.get_by_text("time left").or_(page.get_by_text("minute left"))).to_be_visible()
        accessible(page)
        page.get_by_role("button", name="Cancel this job").click(no_wait_after=True)
        eventually(is_deleting_records)  # the cancel holds, and now needs the table too
    expect(page.get_by_text("Cancelled by admin.")).to_be_visible()
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("5 records")).to_be_visible()


def test_from_two_datasets_to_a_download(api, page, accessible):
    left, right = api.upload(LEFT, "Our prints"), api.upload(RIGHT, "Their prints")
    api.wait(left["job"]), api.wait(right["job"])
    page.goto("/admin/")
    page.get_by_role("listitem").filter(has_text="Link “Their prints”").get_by_role("link").click()
    page.get_by_label("Find partners").select_option(str(left["id"]))
    page.get_by_label("Look for them in").select_option(str(right["id"]))
    expect(page.get_by_label("Method")).to_be_hidden()
    page.locator("#content").get_by_text("Advanced").click()
    expect(page.get_by_label("Method")).to_be_visible()
    accessible(page)
    with held("linking_nocandidate"):
        page.get_by_role("button", name="Start").click()
        page.wait_for_url("**/jobs/job/**")
        page.goto("/admin/")
        card = page.locator("section", has_text="Our prints → Their prints")
        expect(card).to_contain_text("No result yet")
    expect(card).to_contain_text("0 of 5 records reviewed")

    linkage = api.get("linkages/").json()["results"]
    api.decide(max(one["id"] for one in linkage), "0033", "b1", "accept")
    page.goto("/admin/")
    expect(card).to_contain_text("1 of 5 records reviewed")
    card.get_by_role("link", name="Our prints").click()
    page.get_by_role("link", name="Download").click()
    accessible(page)
    page.locator("[name=format]").select_option("pairs-csv")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["left_id"], row["right_id"]) for row in rows] == [("0033", "b1")]


def test_one_dataset_is_deduplicated(api, page):
    dataset = api.upload(LEFT + RIGHT.partition("\n")[2])
    api.wait(dataset["job"])
    page.goto(f"/admin/datasets/dataset/{dataset['id']}/change/")
    page.get_by_role("link", name="Start a linkage").click()
    page.get_by_label("Look for them in").select_option(label="The same dataset (find duplicates)")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("link", name="Clusters")).to_be_visible()


def test_the_language_is_switched_before_signing_in_and_after(new_page, server, page, linked, accessible):
    visitor = new_page(server)
    visitor.goto("/admin/login/")
    visitor.get_by_role("button", name="日本語").click()
    expect(visitor.get_by_role("button", name="ログイン")).to_be_visible()
    accessible(visitor)

    page.goto("/admin/jobs/job/?status__exact=succeeded")
    page.get_by_role("button", name="日本語").click()
    expect(page.locator("html")).to_have_attribute("lang", "ja")
    assert page.url.endswith("?status__exact=succeeded")
    expect(page.locator("#main")).to_contain_text("件")
    accessible(page)
    page.locator("#nav-sidebar").get_by_role("button", name="admin").press("Enter")
    expect(page.get_by_role("button", name="ログアウト")).to_be_visible()
