"""The order in which to ask for decisions."""

import numpy as np

from linkage_core.arrays import Arrays


def ask_order(pairs: Arrays) -> np.ndarray:
    """Each pair's place in the review queue, from 1; 0 for a pair that is labelled or not worth asking."""
    doubt = np.minimum(pairs["probability"], 1 - pairs["probability"])
    worth = np.flatnonzero((pairs["label"] < 0) & (doubt > 0.02))
    ask = np.zeros(len(doubt), np.int32)
    ask[worth[np.argsort(-doubt[worth], kind="stable")]] = np.arange(1, len(worth) + 1)
    return ask
