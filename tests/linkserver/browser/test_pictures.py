from playwright.sync_api import expect

from tests.linkserver.serving import LEFT
from tests.linkserver.zips import picture, zipped

MUSEUM = "https://museum.example/"


def test_a_zip_of_pictures_is_dropped_on_a_dataset(api, page, accessible):
    dataset = api.upload(LEFT)
    api.wait(dataset["job"])
    page.goto(f"/admin/datasets/dataset/{dataset['id']}/change/")
    page.get_by_role("link", name="Pictures").click()
    page.locator("[type=file]").set_input_files({"name": "a.png", "mimeType": "", "buffer": picture()})
    expect(page.get_by_role("alert")).to_contain_text("not a zip")
    content = zipped({f"{id_}.png": picture() for id_ in ("0033", "a2", "a3", "a4", "a5")})
    page.locator("[type=file]").set_input_files({"name": "a.zip", "mimeType": "", "buffer": content})
    expect(page.get_by_text("5 of 5 records found their picture")).to_be_visible()
    accessible(page)
    page.get_by_role("link", name="Records").click()
    expect(page.get_by_role("row", name="Kameido").locator("img")).to_have_js_property("naturalWidth", 160)


def test_a_picture_on_the_web_is_loaded_without_a_referrer_and_enlarged(api, page, accessible):
    dataset = api.upload(f"id,title,image\n1,Wave,{MUSEUM}1.png\n2,Fuji,{MUSEUM}2.png\n3,Rain,javascript:1\n")
    api.wait(dataset["job"])
    referrers = []

    def answer(route):
        referrers.append(route.request.headers.get("referer"))
        route.fulfill(body=picture() if route.request.url.endswith("1.png") else b"gone", content_type="image/png")

    page.hosts.append(MUSEUM)
    page.route(f"{MUSEUM}*", answer)
    page.goto(f"/admin/datasets/dataset/{dataset['id']}/change/")
    expect(page.get_by_role("row", name="Fuji").get_by_title("could not be loaded")).to_be_visible()
    expect(page.get_by_role("row", name="Rain").locator("img")).to_have_count(0)

    opener = page.get_by_role("button", name="Enlarge the picture")
    opener.press("Enter")
    enlarged = page.get_by_role("dialog").get_by_role("img", name="Wave")
    whole = enlarged.bounding_box()
    page.keyboard.press("+")
    zoomed = enlarged.bounding_box()
    assert zoomed["width"] == 1.5 * whole["width"]
    page.mouse.move(600, 400)
    page.mouse.down()
    page.mouse.move(650, 400)
    page.mouse.up()
    assert enlarged.bounding_box()["x"] == zoomed["x"] + 50
    accessible(page)
    page.keyboard.press("Escape")
    expect(opener).to_be_focused()
    assert set(referrers) == {None}
