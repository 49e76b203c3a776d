import pytest

from linkage_core.errors import InputError
from linkage_core.evaluation.ranking import evaluate
from linkage_core.links import Link


def link(left, right, rank=1, probability=0.9, match=False):
    return Link(left, right, rank, probability, match, None, [])


def test_averages_over_the_records_that_have_a_partner():
    links = [link("a", "x"), link("a", "no", 2), link("a", "y", 3), link("alone", "x")]
    scores = evaluate(links, [("a", "x"), ("a", "y"), ("no candidate", "z")])
    assert scores.precision_at == pytest.approx([1 / 2, 1 / 4, 1 / 3, 1 / 4, 1 / 5])
    assert scores.recall_at == pytest.approx([1 / 4, 1 / 4, 1 / 2, 1 / 2, 1 / 2])
    assert scores.records == 2


def test_matches_are_scored_against_all_true_pairs_whatever_their_rank():
    links = [link("a", "x", 12, match=True), link("b", "no", match=True), link("c", "z")]
    scores = evaluate(links, [("a", "x"), ("b", "y"), ("c", "z")])
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx((1 / 2, 1 / 3, 0.4))


def test_coverage_takes_the_longest_precise_prefix_even_after_a_dip():
    links = [link(str(i), "x", probability=1 - i / 100) for i in range(22)]
    truth = [(str(i), "x") for i in range(22) if i not in (1, 20)]
    assert evaluate(links, truth).coverage == 19 / 20


def test_coverage_splits_no_tie():
    links = [link("a", "x", probability=0.9), link("b", "y", probability=0.8), link("alone", "y", probability=0.8)]
    assert evaluate(links, [("a", "x"), ("b", "y")]).coverage == 1 / 2


def test_records_that_nobody_judged_count_for_nothing():
    links = [link("a", "x", match=True), link("b", "y", match=True)]
    scores = evaluate(links, [("a", "x")], judged={"a"})
    assert (scores.precision, scores.coverage) == (1, 1)


def test_a_duplicate_pair_counts_for_both_records_in_either_order():
    scores = evaluate([link("a", "b", match=True)], [("b", "a")], deduplicates=True)
    assert (scores.precision_at[0], scores.f1, scores.records) == (1, 1, 2)


def test_no_truth_is_an_input_error():
    with pytest.raises(InputError, match="no true pairs"):
        evaluate([link("a", "x")], [])
