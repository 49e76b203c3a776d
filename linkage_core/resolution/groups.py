"""Arithmetic over the pairs that share a record."""

import numpy as np


def ranks(groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each score's place in its group, from 0 for the highest. Ties keep their order."""
    order = np.lexsort((-scores, groups))
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return places
