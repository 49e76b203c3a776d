from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage

from linkage_core.resolution.clusters import agglomerate, cluster
from linkage_core.resolution.threshold import valley


def all_pairs(records):
    return np.array(list(combinations(range(records), 2))).T


@pytest.mark.parametrize("seed", range(5))
def test_merges_are_scipys_average_linkage(seed):
    left, right = all_pairs(25)
    score = np.random.default_rng(seed).uniform(1, 9, len(left))
    heights = agglomerate(25, left, right, score, floor=0).joined(left, right)
    np.testing.assert_allclose(heights, 10 - cophenet(linkage(10 - score, "average")))


def test_one_wrong_pair_chains_no_two_clusters():
    left, right = all_pairs(8)
    log_odds = np.where(left // 4 == right // 4, 4.0, -4.0)
    log_odds[(left == 3) & (right == 4)] = 3.5
    assert cluster(8, left, right, log_odds, np.full(len(left), -1)).clusters().tolist() == [0] * 4 + [4] * 4


@pytest.mark.parametrize("seed", range(20))
def test_labels_that_do_not_contradict_each_other_all_hold(seed):
    random = np.random.default_rng(seed)
    left, right = all_pairs(20)
    entity = random.integers(4, size=20)
    label = np.where(random.random(len(left)) < 0.15, entity[left] == entity[right], -1)
    named = cluster(20, left, right, random.normal(1, 3, len(left)), label).clusters()
    assert ((named[left] == named[right]) == label)[label >= 0].all()


def test_contradictory_labels_still_never_join_a_rejected_pair():
    left, right = all_pairs(3)
    named = cluster(3, left, right, np.full(3, 5.0), np.array([1, 0, 1])).clusters()
    assert named[0] != named[2]


@pytest.mark.parametrize("place", [-2, 0, 2])
def test_the_threshold_follows_the_valley(place):
    random = np.random.default_rng(0)
    scores = np.r_[random.exponential(0.7, 5000) + place - 3.5, random.normal(place + 2.5, 0.8, 1000)]
    assert valley(scores) == pytest.approx(place, abs=0.8)
