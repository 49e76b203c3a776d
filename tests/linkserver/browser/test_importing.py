from playwright.sync_api import expect

from linkserver.datasets.models import Dataset
from tests.linkage_core.tables.test_formats import TABLE, excel, written

PRINTS = "収蔵品一覧\nid;名前;備考\n1;神奈川沖浪裏;北斎\n1;蒲原 夜之雪;廣重\n;ﾄｳｶｲﾄﾞｳ;不明\n"
DROP = """(text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "dropped.csv"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def choose(page, name, content):
    page.goto("/admin/datasets/dataset/add/")
    page.locator("[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": content})


def change(page, label, option):
    with page.expect_response(lambda response: response.request.method == "GET" and "/upload/" in response.url):
        page.get_by_label(label).select_option(label=option)
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)


def test_guesses_are_corrected_and_records_found_in_either_script(page, accessible):
    choose(page, "浮世絵.csv", PRINTS.encode("cp932"))
    expect(page.get_by_label("Encoding").locator(":checked")).to_have_text("Shift_JIS (CP932) (guessed)")
    expect(page.get_by_label("Separator").locator(":checked")).to_have_text("Semicolon (guessed)")
    expect(page.get_by_label("Row with the columns")).to_have_attribute("placeholder", "2 (guessed)")
    expect(page.get_by_role("alert").get_by_role("listitem")).to_contain_text(["Row 4 repeats", "Row 5 has no value"])
    confirm = page.get_by_role("button", name="Import these records")
    expect(confirm).to_be_disabled()
    accessible(page)

    change(page, "Column with your own ids", "None")
    change(page, "Role of “備考”", "artist or author")
    change(page, "Encoding", "UTF-8")
    expect(page.get_by_role("alert")).to_contain_text("Line 1 is not utf-8 text")
    change(page, "Encoding", "Guess it")
    page.reload()
    expect(page.get_by_label("Role of “備考”")).to_have_value("artist")
    confirm.click()
    page.wait_for_url("**/datasets/dataset/*/change/")
    dataset = Dataset.objects.get(pk=page.url.split("/")[-3])
    assert (dataset.name, dataset.roles[1:], dataset.record_count) == ("浮世絵", ["title", "artist"], 3)
    accessible(page)

    found = page.locator("tbody[lang=ja]").get_by_role("link")
    for words, title in ("kanagawa", "神奈川沖浪裏"), ("広重 ゆき", "蒲原 夜之雪"), ("Tōkaidō", "ﾄｳｶｲﾄﾞｳ"):
        page.get_by_role("searchbox").fill(words)
        page.keyboard.press("Enter")
        expect(found).to_have_text([title])
    found.click()
    page.wait_for_url("**/record/*/")

    page.goto(dataset.get_absolute_url())
    page.get_by_role("link", name="Name and columns").click()
    accessible(page)
    page.get_by_label("Role of “備考”").select_option("ignored")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("columnheader", name="備考")).to_contain_text("not compared")


def test_a_sheet_is_chosen_without_uploading_again(page):
    choose(page, "all.xlsx", written(excel(prints=TABLE, paintings=TABLE[:3])))
    expect(page.get_by_role("alert")).to_contain_text("Several sheets")
    change(page, "Sheet", "paintings")
    page.get_by_role("button", name="Import these records").click()
    page.wait_for_url("**/datasets/dataset/*/change/")
    expect(page.get_by_text("read from “paintings”")).to_contain_text("2 records")


def test_a_dropped_file_waits_on_the_home_page_until_it_is_discarded(page, accessible):
    page.goto("/admin/datasets/dataset/add/")
    accessible(page)
    page.evaluate(DROP, "id,title\n1,<b>Snow</b>\n")
    expect(page.get_by_role("cell", name="<b>Snow</b>")).to_be_visible()
    page.goto("/admin/")
    waiting = page.get_by_role("listitem").filter(has_text="“dropped” has been uploaded")
    waiting.get_by_role("link", name="Check and import").click()
    page.get_by_role("button", name="Discard this file").click()
    page.wait_for_url("**/add/")
    page.goto("/admin/")
    expect(waiting).to_have_count(0)
