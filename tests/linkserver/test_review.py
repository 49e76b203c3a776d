from django.db import connection
from django.test.utils import CaptureQueriesContext

from linkage_core.evidence import AlignedTerms
from linkserver.datasets.models import Cell
from linkserver.linking.models import Linkage
from linkserver.review.highlighting import mark
from tests.linkserver.serving import RIGHT


def page_of(linkage, source_id):
    return f"/admin/review/{linkage}/{Linkage.objects.get(pk=linkage).left.records.get(source_id=source_id).pk}/"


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


def test_one_slip_cannot_undo_a_records_accepted_links(api, pages, linked):
    assert 'value="no_partner" >' in pages.get(page_of(linked, "a3")).text
    api.decide(linked, "a3", "b3", "accept")
    assert 'value="no_partner" disabled' in pages.get(page_of(linked, "a3")).text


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
    shown = pages.get(page_of(linked, "a3")).context
    api.decide(linked, "a3", "b3", "accept")
    form = {"verdict": "reject", "right": shown["candidates"][0].right_id, "seen": shown["seen"], "run": shown["run"]}
    assert "Nothing was changed" in pages.post(page_of(linked, "a3"), form, follow=True).text
    assert api.links(linked)["a3", "b3"]["status"] == "accepted"


def test_the_queue_follows_ask_and_passes_over_what_is_decided(api, pages, linked):
    scores = Linkage.objects.get(pk=linked).run.scores
    scores.update(ask=None)
    for ask, (left, right) in enumerate([("a3", "b3"), ("0033", "b1"), ("a2", "b2")], start=1):
        scores.filter(left__source_id=left, right__source_id=right).update(ask=ask)
    queue = f"/admin/review/{linked}/"

    assert str(pages.get(queue, follow=True).context["record"]) == "a3"
    api.decide(linked, "0033", "b1", "accept")
    assert str(pages.post(page_of(linked, "a3"), {"next": ""}, follow=True).context["record"]) == "a2"
    assert "No doubtful pairs" in pages.post(page_of(linked, "a2"), {"next": ""}, follow=True).text
    assert str(pages.post(queue, follow=True).context["record"]) == "a3"


def test_the_pair_that_the_queue_asks_about_comes_first_and_keeps_its_number(pages, linked):
    scores = Linkage.objects.get(pk=linked).run.scores
    scores.update(ask=None)
    scores.filter(left__source_id="0033", rank=2).update(ask=1)
    shown = pages.get(f"/admin/review/{linked}/", follow=True).context["candidates"]
    assert [score.place for score in shown[:2]] == [2, 1]


def test_a_duplicate_is_seen_from_both_of_its_records(api, pages):
    linkage = api.link(api.upload(RIGHT + "b7,Moon at Magome (later printing),Kawase Hasui,1930\n")["id"])
    lines = pages.get(f"/admin/linking/linkage/{linkage}/change/").context["lines"]
    assert {str(line.record): line.best_heading for line in lines}["b7"] == "Moon at Magome"
    for own, other in ("b4", "b7"), ("b7", "b4"):
        best = pages.get(page_of(linkage, own)).context["candidates"][0]
        assert str(best.partner) == other
        assert "Moon at Magome" in [text for text, colour in marks(best.marked.left[0]) if colour is not None]


def test_the_page_makes_as_many_queries_for_many_candidates_as_for_none(pages, linked):
    counts = []
    for address in page_of(linked, "0033"), page_of(linked, "a5"):
        with CaptureQueriesContext(connection) as queries:
            pages.get(address)
        counts.append(len(queries))
    assert counts[0] == counts[1] < 16
