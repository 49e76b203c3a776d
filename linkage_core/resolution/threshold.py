"""Where matches begin in one run's scores, found from the scores alone.

Chance likenesses thin out as the score rises, and true ones form a hill above them. The threshold is in the valley
between, and where there is none it stays near the usual place.
"""

import numpy as np

USUAL, SPREAD = -0.4, 3.0  # of the threshold, on the shipped SVM's scale
SMOOTHING = 0.5
FEW = 3  # scores in one place, which make no hill
FOOT = 0.08  # of a hill's height; any place well below that is as good a valley as another
LOWEST_HILL = 0.5

_PLACES = np.arange(-4.5, 5, 0.1)


def valley(scores: np.ndarray, wary: bool = True) -> float:
    """In a file of one series all records are a little alike, and that makes a low hill too. `wary` passes it over."""
    counts, edges = np.histogram(scores, np.arange(-6.05, 7, 0.1))
    density = np.exp(-0.5 * ((_PLACES[:, None] - edges[:-1] - 0.05) / SMOOTHING) ** 2) @ counts + FEW
    hill = np.maximum.accumulate(density[::-1])[::-1]
    cost = np.log(density / hill + FOOT) + 0.5 * ((_PLACES - USUAL) / SPREAD) ** 2
    cost += wary * np.log(hill / hill[np.searchsorted(_PLACES, LOWEST_HILL)]).clip(0)
    return float(np.average(_PLACES, weights=np.exp(8 * (cost.min() - cost))))
