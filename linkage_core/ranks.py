"""Ranking within groups, such as the pairs that share a record."""

import numpy as np
from numba import njit

FEW = 40  # scores, which are quicker to compare with each other than to sort


def ranks(groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each score's place in its group, from 0 for the highest. Ties keep their order."""
    order = np.argsort(groups, kind="stable")
    places = np.empty(len(order), np.int32)
    places[order] = _places(groups[order].astype(np.int64, copy=False), scores[order].astype(float, copy=False))
    return places


@njit(cache=True, nogil=True)
def _places(groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    places, start = np.zeros(len(groups), np.int32), 0
    for stop in range(1, len(groups) + 1):
        if stop < len(groups) and groups[stop] == groups[start]:
            continue
        if stop - start > FEW:
            for place, at in enumerate(np.argsort(-scores[start:stop], kind="mergesort")):
                places[start + at] = place
        else:
            for at in range(start, stop):
                for later in range(at + 1, stop):
                    places[at if scores[later] > scores[at] else later] += 1
        start = stop
    return places
