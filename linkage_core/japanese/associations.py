"""What the dictionaries imply without saying it: which English words are synonyms, and what a kanji means in words."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from linkage_core.arrays import Arrays
from linkage_core.ranks import ranks


def associated(
    ours: Sequence[np.ndarray], theirs: Sequence[np.ndarray], least_count: int, least_cosine: float, most: int
) -> Arrays:
    """The keys that often share a context, with the cosine of their contexts. A side is (contexts, keys)."""
    contexts = max(ours[0].max(), theirs[0].max()) + 1

    def incidence(context: np.ndarray, key: np.ndarray) -> tuple[np.ndarray, csr_array]:
        keys, row = np.unique(key, return_inverse=True)
        return keys, csr_array((np.ones(len(row)), (row, context)), (len(keys), contexts)).sign()

    (our_keys, our_contexts), (their_keys, their_contexts) = incidence(*ours), incidence(*theirs)
    shared = (our_contexts @ their_contexts.T).tocoo()
    cosine = shared.data / np.sqrt(our_contexts.sum(1)[shared.row] * their_contexts.sum(1)[shared.col])
    kept = (shared.data >= least_count) & (cosine >= least_cosine) & (ranks(shared.row, cosine) < most)
    return {"ours": our_keys[shared.row[kept]], "theirs": their_keys[shared.col[kept]], "cosine": cosine[kept]}
