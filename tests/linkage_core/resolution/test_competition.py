import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from linkage_core.resolution.competition import NO_RIVAL, best_rivals, compete


@settings(derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(-14, 5))))
def test_the_best_rival_is_the_records_best_pair_with_someone_else(rows):
    records, twins, scores = np.array(rows, np.int64).reshape(-1, 3).T
    expected = [max([NO_RIVAL, *(s for r, t, s in rows if r == record and t != twin)]) for record, twin, _ in rows]
    assert best_rivals(records, twins, scores.astype(float)).tolist() == expected


def test_a_rival_that_is_taken_counts_for_little():
    left, right, apart = np.array([0, 0, 1]), np.array([0, 1, 1]), np.arange(2)
    free, taken = (compete(left, right, apart, apart, np.array([2.0, 3.0, claim])) for claim in (-9.0, 9.0))
    assert free["left"][0] > 2.9
    assert taken["left"][0] < -5


def test_twins_are_no_rivals():
    rivals = compete(np.arange(2), np.zeros(2, int), np.zeros(2, int), np.zeros(1, int), np.array([2.0, 9.0]))
    assert rivals["right"].tolist() == [NO_RIVAL, NO_RIVAL]
