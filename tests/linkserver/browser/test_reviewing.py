"""The review page, by keyboard alone."""

import pytest
from playwright.sync_api import expect

from linkserver.dashboard.services import SAMPLE
from tests.linkserver.serving import LEFT, RIGHT, duplicates, eventually

BY_ID = "?order=id&show=all"


class Reviewer:
    def __init__(self, page, linkage, filters=BY_ID):
        self.page = page
        self.record = page.get_by_role("region", name="Record", exact=True)
        self.chosen = page.locator("article[aria-current]:visible")
        page.goto(f"/admin/review/{linkage}/{filters}")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def write(self, key, text):
        self.press(key)
        self.page.keyboard.type(text)
        self.press("Enter")
        expect(self.page.locator("input:focus")).to_have_count(0)

    def is_on(self, text):
        expect(self.record).to_contain_text(text)
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)

    def saved(self):
        expect(self.page.locator("[data-saving]")).to_have_count(0)


def decided(api, linkage):
    return [(row["left_id"], row["right_id"], row["verdict"]) for row in api.rows("decisions/", linkage=linkage)]


def test_every_verdict_then_undo_and_a_reload(api, page, linked, accessible):
    reviewer = Reviewer(page, linked)
    reviewer.is_on("Night Snow at Kanbara")
    accessible(page)
    reviewer.press("2")
    expect(reviewer.chosen).to_contain_text("Kameyama")
    reviewer.press("e")
    expect(reviewer.chosen).to_contain_text("Kanbara")
    reviewer.press("a")
    reviewer.is_on("Plum Garden")
    reviewer.press("s")
    reviewer.is_on("Ejiri")
    reviewer.press("n")
    reviewer.is_on("Magome")
    reviewer.saved()

    page.reload()
    reviewer.is_on("Magome")
    expect(page.get_by_label("Order")).to_have_value("id")
    reviewer.press("u")
    reviewer.is_on("Ejiri")
    reviewer.press("r")
    reviewer.saved()
    assert decided(api, linked) == [
        ("0033", "b5", "related"),
        ("0033", "b1", "accept"),
        ("a3", None, "no_partner"),
        ("a3", None, "undo"),
        ("a3", "b3", "reject"),
    ]
    expect(page.get_by_text("2 of 5 records reviewed")).to_be_visible()
    reviewer.press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Choose a candidate")
    accessible(page)
    reviewer.press("a", "Escape")
    assert len(decided(api, linked)) == 5


def test_several_are_accepted_and_undo_restores_the_earlier_verdict(api, page, linked):
    reviewer = Reviewer(page, linked)
    reviewer.is_on("Kanbara")
    reviewer.press("Shift+A", "ArrowDown", "Shift+A", "n")
    expect(page.get_by_role("status").filter(has_text="Undo the accepted link first")).to_be_visible()
    reviewer.press("r")
    reviewer.is_on("Plum Garden")
    reviewer.press("u")
    reviewer.is_on("Kanbara")
    reviewer.press("h")
    expect(reviewer.chosen.get_by_role("listitem").filter(has_text="Rejected")).to_be_visible()
    assert {right for (_, right), link in api.links(linked).items() if link["status"] == "accepted"} == {"b1", "b5"}
    reviewer.press("ArrowRight")
    reviewer.is_on("Plum Garden")
    reviewer.press("ArrowLeft")
    reviewer.is_on("Kanbara")


def test_linking_by_hand_with_a_note_and_the_end_of_the_queue(api, page, linked, accessible):
    reviewer = Reviewer(page, linked, "?order=id&q=untitled")
    reviewer.is_on("Untitled")
    reviewer.write("/", "no such words")
    expect(page.get_by_text("No record has all of these words")).to_be_visible()
    reviewer.write("/", "goyo")
    expect(reviewer.chosen).to_contain_text("Combing Her Hair")
    reviewer.write("w", "ask <b>Kyoto</b>")
    expect(reviewer.chosen).to_contain_text("ask <b>Kyoto</b>")
    accessible(page)
    reviewer.press("a")
    expect(page.get_by_role("heading", name="No more records")).to_be_visible()
    accessible(page)
    assert api.links(linked)["a5", "b6"]["status"] == "accepted"
    assert [row["note"] for row in api.rows("decisions/", linkage=linked)] == ["ask <b>Kyoto</b>", ""]


def test_the_next_record_is_loaded_and_a_decision_outlasts_a_server_that_is_away(api, page, linked):
    reviewer = Reviewer(page, linked)
    expect(page.locator("[data-record]")).to_have_count(3)
    page.route("**/review/**", lambda route: route.abort() if route.request.method == "POST" else route.fallback())
    reviewer.press("a")
    reviewer.is_on("Plum Garden")
    expect(page.get_by_text("The server does not answer")).to_be_visible()
    reviewer.press("a")
    page.on("dialog", lambda warning: warning.accept())
    page.reload()
    expect(page.get_by_text("The server does not answer")).to_be_visible()
    assert decided(api, linked) == []
    page.unroute("**/review/**")
    reviewer.saved()
    expect(page.get_by_text("The server does not answer")).to_be_hidden()
    assert decided(api, linked) == [("0033", "b1", "accept")]
    page.problems[:] = [problem for problem in page.problems if "ERR_FAILED" not in str(problem)]


def test_colleagues_get_different_records_and_cannot_overwrite_each_other(api, page_for, colleague, linked):
    first = Reviewer(page_for(colleague("reviewer")), linked)
    expect(first.page.locator("[data-record]")).to_have_count(3)
    Reviewer(page_for(colleague("reviewer")), linked).is_on("Magome")
    api.decide(linked, "0033", "b1", "reject")
    first.press("a")
    expect(first.page.get_by_text("Nothing was changed")).to_be_visible()
    first.is_on("Plum Garden")
    first.page.get_by_role("button", name="Show the record").press("Enter")
    first.is_on("Kanbara")
    expect(first.page.get_by_role("article").filter(has_text="Kanbara").get_by_text("Rejected").first).to_be_visible()
    assert decided(api, linked) == [("0033", "b1", "reject")]


def test_a_refit_moves_nothing_on_screen(api, page, linked):
    reviewer = Reviewer(page, linked)
    cards = page.get_by_role("article")
    before = [card.get_attribute("data-partner") for card in cards.all()]
    reviewer.press("r")
    eventually(lambda: api.links(linked)["0033", "b1"]["rank"] > 1)
    reviewer.press("1", "Shift+A")
    expect(reviewer.chosen).to_contain_text("History (2)")
    assert [card.get_attribute("data-partner") for card in cards.all()] == before


def test_among_duplicates_a_record_loaded_ahead_shows_what_was_just_decided(api, page):
    table = duplicates()[0].replace("\nb0,", "\na0x,")
    linkage = api.link(api.upload(table)["id"])
    reviewer = Reviewer(page, linkage)
    expect(page.locator("[data-record]")).to_have_count(3)
    reviewer.press("a")
    reviewer.is_on("a0x")
    expect(reviewer.chosen).to_have_attribute("data-status", "accepted")


def test_pictures_are_loaded_by_the_browser_without_a_referrer(api, page):
    def with_pictures(table):
        header, *rows = table.splitlines()
        rows = [f"{row},https://museum.test/{at}.svg,https://museum.test/object/{at}" for at, row in enumerate(rows)]
        return "\n".join([f"{header},image url,object url", *rows])

    referrers = []

    def serve(route):
        referrers.append(route.request.headers.get("referer"))
        route.fulfill(path=SAMPLE.parents[1] / "web/static/web/icon.svg")

    page.hosts.append("https://museum.test/")
    page.route("https://museum.test/**", serve)
    reviewer = Reviewer(page, api.link(*(api.upload(with_pictures(table))["id"] for table in (LEFT, RIGHT))))
    expect(reviewer.chosen.get_by_role("link", name="Museum’s page")).to_have_attribute(
        "href", "https://museum.test/object/0"
    )
    for key, title in ("z", "Night Snow at Kanbara"), ("x", "Kanbara: Night Snow"):
        reviewer.press(key)
        expect(page.get_by_role("dialog")).to_contain_text(title)
        reviewer.press("Escape")
    assert referrers and not any(referrers)


@pytest.mark.parametrize("locale", ["en-GB", "ja"])
def test_a_viewer_reads_why_terms_match_and_cannot_decide(api, page_for, colleague, prints, accessible, locale):
    page = page_for(colleague("viewer"), locale=locale)
    reviewer = Reviewer(page, prints)
    ours = page.locator(".sheet-record:visible [lang=ja] mark", has_text="神奈川")
    theirs = reviewer.chosen.locator("dd[lang=en] mark", has_text="Kanagawa")
    expect(theirs).to_have_attribute("data-letter", ours.get_attribute("data-letter"))
    expect(reviewer.chosen).to_contain_text("神奈川 ↔ Kanagawa " + {"ja": "読み", "en-GB": "reading"}[locale])
    expect(page.locator(".sheet-record:visible .years")).to_contain_text("183")
    accessible(page)
    reviewer.press("a", "s")
    expect(ours).to_have_count(0)
    assert decided(api, prints) == []
