"""The order in which to ask for decisions: first what the model doubts most and what settles most."""

import numpy as np

from linkage_core.arrays import Arrays
from linkage_core.ranks import ranks

MIN_DOUBT = 0.02
REPEAT = 0.6  # of its worth is left to a question after each better one about the same record


def ask_order(pairs: Arrays, groups: np.ndarray | None = None) -> np.ndarray:
    """Each pair's place in the review queue, from 1; 0 for a pair that is labelled or not worth asking.

    When deduplicating, `groups` names each record's group of sure duplicates. One question between two groups answers
    for all their pairs, and is worth more for it.
    """
    doubt = np.minimum(pairs["probability"], 1 - pairs["probability"])
    asked = np.flatnonzero((pairs["label"] < 0) & (doubt > MIN_DOUBT))
    left, right, worth = pairs["left"][asked], pairs["right"][asked], doubt[asked]
    if groups is not None:
        left, right = np.sort([groups[left], groups[right]], axis=0)
        first = ranks(left * len(groups) + right, worth) == 0
        sizes = np.bincount(groups)
        worth = worth * np.sqrt(np.where(left == right, 1, sizes[left] * sizes[right]))
        asked, left, right, worth = asked[first], left[first], right[first], worth[first]
    worth = worth * REPEAT ** np.maximum(ranks(left, worth), ranks(right, worth))
    ask = np.zeros(len(doubt), np.int32)
    ask[asked[np.argsort(-worth, kind="stable")]] = np.arange(1, len(asked) + 1)
    return ask
