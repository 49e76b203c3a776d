import numpy as np
import pytest
from scipy.stats import hypergeom

from linkage_core.evaluation.audit import precision_of_rest


@pytest.mark.parametrize(("wrong", "interval"), [(0, (92, 100)), (5, (78, 97)), (50, (0, 8))])
def test_among_very_many_links_it_is_clopper_and_pearsons_interval(wrong, interval):
    assert precision_of_rest(100_000, 50, wrong, 50, wrong) == interval


@pytest.mark.parametrize("size", [60, 400])
def test_it_holds_the_truth_at_least_95_times_in_100_whatever_the_truth(size):
    found = np.arange(51)
    low, high = np.array([precision_of_rest(size, 50, wrong, 50, wrong) for wrong in found.tolist()]).T
    for wrong in range(size + 1):
        truth = 100 * (size - 50 - (wrong - found)) / (size - 50)
        assert hypergeom.pmf(found, size, wrong, 50)[(low <= truth) & (truth <= high)].sum() >= 0.95


def test_right_links_taken_out_by_others_leave_a_worse_rest():
    assert precision_of_rest(1000, 50, 2, 800, 2).low < precision_of_rest(1000, 50, 2, 50, 2).low


def test_a_sample_that_others_have_disproved_promises_nothing():
    assert precision_of_rest(1000, 50, 0, 400, 300) == (0, 100)
