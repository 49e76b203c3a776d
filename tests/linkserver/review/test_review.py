from django.db import connection
from django.test.utils import CaptureQueriesContext

from linkage_core.evidence import AlignedTerms
from linkserver.datasets.models import Cell
from linkserver.linking.models import Linkage
from linkserver.review.highlighting import mark
from linkserver.review.reading import years_apart
from tests.linkserver.serving import RIGHT


def page_of(linkage, source_id):
    return f"/admin/review/{linkage}/{Linkage.objects.get(pk=linkage).left.records.get(source_id=source_id).pk}/"


def sheet_of(pages, linkage, source_id):
    return pages.get(page_of(linkage, source_id)).context["sheet"]


def decide(pages, sheet, right, verdict, **more):
    fields = {"verdict": verdict, "right": sheet.linkage.other.records.get(source_id=right).pk, "seen": sheet.seen}
    return pages.post(page_of(sheet.linkage.pk, sheet.record.source_id), fields | more).json()


def marks(cell):
    return [(piece.text, piece.match and piece.match.colour) for piece in cell.pieces]


def test_aligned_terms_share_a_colour_and_the_text_stays_whole():
    evidence = [
        AlignedTerms("題", 2, 5, "title", 8, 13, "meaning"),
        AlignedTerms("題", 2, 5, "title", 14, 18, "reading"),
        AlignedTerms("題", 0, 1, "title", 0, 4, "meaning"),
    ]
    marked = mark([Cell("題", "title", "𠮷の富士山")], [Cell("title", "title", "Luck of Mount Fuji")], evidence)
    assert marks(marked.left[0]) == [("𠮷", 1), ("の", None), ("富士山", 0)]
    assert marks(marked.right[0]) == [("Luck", 1), (" of ", None), ("Mount", 0), (" ", None), ("Fuji", 0)]


def test_equal_terms_in_a_row_are_one_mark():
    starts = (2, 3), (0, 1), (1, 2), (4, 0)
    evidence = [AlignedTerms("題", a, a + 1, "題", b, b + 1, "equal") for a, b in starts]
    marked = mark([Cell("題", "title", "美人画 雪")], [Cell("題", "title", "雪美人画")], evidence)
    assert marks(marked.left[0]) == [("美人画", 0), (" ", None), ("雪", 1)]
    assert marks(marked.right[0]) == [("雪", 1), ("美人画", 0)]


def test_a_cell_that_both_records_have_is_one_mark():
    cells, evidence = [Cell("date", "date", "1958-10")], [AlignedTerms("date", 5, 7, "date", 5, 7, "equal")]
    assert marks(mark(cells, cells, evidence).right[0]) == [("1958-10", 0)]


def test_dates_show_their_years_and_how_far_apart_they_are():
    ours, theirs = [Cell("年", "date", "天保2年～4年")], [Cell("date", "date", "c. 1840-1841")]
    marked = mark(ours, theirs, [])
    assert (marked.left[0].years, marked.right[0].years, years_apart(ours, theirs)) == ("1831–1833", "", 7)
    assert years_apart(ours, [Cell("date", "date", "not dated"), Cell("title", "title", "1900")]) is None


def test_a_decision_on_duplicates_reviews_both_records(api, pages):
    linkage = api.link(api.upload(RIGHT)["id"])
    api.decide(linkage, "b5", "b1", "reject")
    assert "2 of 6 records reviewed" in pages.get(page_of(linkage, "b5")).text


def test_only_an_accepted_link_is_shown_as_certain(api, pages, linked):
    Linkage.objects.get(pk=linked).run.scores.update(probability=0.9999)
    assert "&gt;99%" in pages.get(page_of(linked, "a3")).text
    api.decide(linked, "a3", "b3", "accept")
    assert "  100%" in pages.get(page_of(linked, "a3")).text


def test_record_text_stays_text(pages, linked):
    linkage = Linkage.objects.get(pk=linked)
    for address in page_of(linked, "a4"), linkage.get_absolute_url(), linkage.left.get_absolute_url():
        html = pages.get(address).text
        assert "Magome" in html
        assert "<script>alert" not in html


def test_a_stale_page_does_not_overwrite_a_colleagues_decision(api, pages, linked):
    shown = sheet_of(pages, linked, "a3")
    api.decide(linked, "a3", "b3", "accept")
    answer = decide(pages, shown, "b3", "reject")
    assert "Nothing was changed" in answer["refused"] and 'data-status="accepted"' in answer["sheet"]
    assert api.links(linked)["a3", "b3"]["status"] == "accepted"


def test_a_decision_that_is_sent_twice_is_made_once(api, pages, linked):
    shown = sheet_of(pages, linked, "a3")
    first, second = (decide(pages, shown, "b3", "accept", note="same blocks") for _ in range(2))
    [stored] = api.rows("decisions/", linkage=linked)
    assert first["seen"] == second["seen"] == stored["id"]


def test_deciding_on_one_pair_does_not_count_as_having_seen_a_colleagues_word_on_another(api, pages, linked):
    shown = sheet_of(pages, linked, "0033")
    api.decide(linked, "0033", "b5", "related")
    assert decide(pages, shown, "b1", "accept")["seen"] == 0


def test_a_pair_has_a_history_and_a_candidate_names_its_other_partners(api, api_for, colleague, pages, linked):
    other = colleague("reviewer")
    api_for(other).decide(linked, "0033", "b1", "accept")
    api.decide(linked, "0033", "b1", "accept", note="same seal")
    api.decide(linked, "0033", "b1", "undo")
    api.decide(linked, "a2", "b1", "accept")
    [candidate] = [one for one in sheet_of(pages, linked, "0033").candidates if str(one.partner) == "b1"]
    told = [(entry.title, entry.decision.decided_by) for entry in candidate.history]
    assert told == [("Undone", "admin"), ("Note", "admin"), ("Accepted", other.username)]
    assert list(map(str, candidate.taken_by)) == ["a2"]


def test_a_duplicate_is_seen_from_both_of_its_records(api, pages):
    linkage = api.link(api.upload(RIGHT + "b7,Moon at Magome (later printing),Kawase Hasui,1930\n")["id"])
    lines = pages.get(f"/admin/linking/linkage/{linkage}/change/").context["lines"]
    assert {str(line.record): line.best_heading for line in lines}["b7"] == "Moon at Magome"
    for own, other in ("b4", "b7"), ("b7", "b4"):
        best = sheet_of(pages, linkage, own).candidates[0]
        assert str(best.partner) == other
        assert "Moon at Magome" in [text for text, colour in marks(best.marked.left[0]) if colour is not None]


def test_what_the_page_cannot_have_sent_is_refused(pages, linked):
    address = page_of(linked, "a3")
    for wrong in {"verdict": "maybe"}, {"right": "9" * 30}, {"note": "\x00"}, {"note": "x" * 10_001}:
        assert pages.post(address, {"verdict": "no_partner", "seen": 0} | wrong).status_code == 400
    assert pages.post(f"/admin/review/{linked}/move/", {"holding": "1,x"}).status_code == 400
    assert pages.get(address, {"order": "?", "show": "\x00", "q": "\x00"}).status_code == 200


def test_the_page_makes_as_many_queries_for_many_candidates_and_decisions_as_for_few(api, pages, linked):
    for right in "b1", "b2", "b3", "b4", "b5", "b6":
        api.decide(linked, "0033", right, "accept", note="seen")
    api.decide(linked, "a5", "b6", "reject")
    for suffix in "", "find/?q=Hiroshige":
        counts = []
        for address in page_of(linked, "0033"), page_of(linked, "a5"):
            with CaptureQueriesContext(connection) as queries:
                pages.get(address + suffix)
            counts.append(len(queries))
        assert counts[0] == counts[1] < 16
