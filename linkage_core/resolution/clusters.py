"""Groups of duplicates by average linkage, which one wrong pair cannot chain together."""

from typing import NamedTuple

import numpy as np

from linkage_core.arrays import maxima

FLOOR = -2.0  # no pair counts against a merge with lower log-odds, and a pair that was not retrieved has these
LARGE = 36  # records; a merge is no more doubtful for a larger cluster


class Tree(NamedTuple):
    """Each record points to the one whose cluster took its own, or to itself."""

    parent: np.ndarray
    height: np.ndarray  # the mean score of that merge; -inf where there was none

    def clusters(self, above: float = -np.inf) -> np.ndarray:
        """Each record's cluster, named by its first member, counting only merges `above` a height."""
        named = np.where(self.height > above, self.parent, np.arange(len(self.parent)))
        while (named[named] != named).any():
            named = named[named]
        return named

    def joined(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The height at which each pair came into one cluster; -inf if it never did."""
        named = self.clusters()
        heights = np.where(named[left] == named[right], np.inf, -np.inf)
        climbing = np.flatnonzero(heights > 0)
        a, b = left[climbing], right[climbing]
        while len(climbing):
            earlier, later = np.minimum(a, b), np.maximum(a, b)  # a parent comes before its children
            heights[climbing] = np.minimum(heights[climbing], self.height[later])
            apart = earlier != self.parent[later]
            climbing, a, b = climbing[apart], earlier[apart], self.parent[later[apart]]
        return heights


def agglomerate(
    records: int,
    left: np.ndarray,
    right: np.ndarray,
    score: np.ndarray,
    floor: float,
    caution: float = 0,
    above: float = 0.3,
) -> Tree:
    """Merge clusters that are each other's best, while the mean score of the pairs between them is `above` the floor.

    Scores count as `floor` at least, less `caution` times the root of the smaller cluster's size above 1.
    One of -inf forbids a merge, and one of inf makes it once nothing else is left to.
    """
    lowest = floor + above
    tree = Tree(np.arange(records), np.full(records, -np.inf))
    counted = (score > floor) | (score == -np.inf)
    a, b, score = left[counted].astype(np.int64), right[counted].astype(np.int64), score[counted]
    total, demanded, size = np.where(score == np.inf, 0, score - floor), score == np.inf, np.ones(records)
    while True:
        mean = (
            total / (size[a] * size[b]) + floor - caution * (np.sqrt(np.minimum(size[a], size[b]).clip(max=LARGE)) - 1)
        )
        mean[demanded & (mean <= lowest) & (mean > -np.inf)] = lowest + 1e-9
        close = np.flatnonzero(mean > lowest)
        if not len(close):
            return tree
        # Ties break by a scramble of the ids: in order, a group of copies would merge one record a round.
        merit = mean[close] + (a[close] * 2654435761 + b[close] * 40503) % 1000003 * 1e-12
        best = np.maximum(*(maxima(end[close], merit, records, -np.inf) for end in (a, b)))
        mutual = close[(best[a[close]] == merit) & (best[b[close]] == merit)]
        last = np.maximum(*(maxima(end[mutual], mutual, records, -1) for end in (a, b)))
        mutual = mutual[(last[a[mutual]] == mutual) & (last[b[mutual]] == mutual)]
        tree.parent[b[mutual]], tree.height[b[mutual]] = a[mutual], mean[mutual]
        size[a[mutual]] += size[b[mutual]]
        # A cluster with nothing close never merges again, since a mean is no higher than its best part.
        alive = (best[a] > -np.inf) & (best[b] > -np.inf) | demanded.any()
        a, b = tree.parent[a], tree.parent[b]
        alive &= a != b
        keys, same = np.unique((np.minimum(a, b) * records + np.maximum(a, b))[alive], return_inverse=True)
        a, b, total, demanded = (
            *np.divmod(keys, records),
            np.bincount(same, total[alive]),
            np.bincount(same, demanded[alive]) > 0,
        )


def cluster(records: int, left: np.ndarray, right: np.ndarray, log_odds: np.ndarray, label: np.ndarray) -> Tree:
    """No cluster holds a rejected pair, and every accepted pair is in one unless the labels contradict each other."""
    score = np.where(label < 0, log_odds, np.where(label == 1, np.inf, -np.inf))
    # An accepted pair joins its records' whole clusters. Where a rejection forbids that, it goes first instead.
    while True:
        tree = agglomerate(records, left, right, score, FLOOR, above=-FLOOR)
        named = tree.clusters()
        blocked = (score == np.inf) & (named[left] != named[right])
        if not blocked.any():
            return tree
        score[blocked] = 1e12
