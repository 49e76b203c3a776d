from playwright.sync_api import expect


def test_a_dataset_goes_after_its_decisions_are_downloaded_and_ticked(api, linked, page, accessible):
    api.decide(linked, "a3", "b3", "accept", note="Same block")
    dataset = api.get(f"linkages/{linked}/").json()["left"]
    page.goto(f"/admin/datasets/dataset/{dataset}/delete/")
    expect(page.get_by_text("Decisions that will be deleted for good: 1.")).to_be_visible()
    accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert "Same block" in download.value.path().read_text()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_label("Delete these decisions too")).to_be_focused()
    page.keyboard.press("Space")
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("“prints” is deleted.")).to_be_visible()
    assert api.get(f"datasets/{dataset}/").status_code == 404
