import numpy as np

from linkage_core.ranks import ranks


def test_ranks_in_small_groups_and_large_ones_keep_the_order_of_ties():
    random = np.random.default_rng(0)
    groups, scores = random.zipf(1.5, 600) % 50, random.integers(0, 8, 600)
    pairs = list(zip(groups, scores, range(600), strict=True))
    expected = [sum(g == group and (-s, i) < (-score, at) for g, s, i in pairs) for group, score, at in pairs]
    assert ranks(groups, scores).tolist() == expected
