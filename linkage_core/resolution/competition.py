"""Competition: a candidate is worse when another record explains it much better, and so is a record's second choice.

It is soft, because a museum may hold several impressions of one design. Such twins are never each other's rivals, and
only the best rival counts, so that a record which is present twice changes nothing.
"""

import numpy as np

from linkage_core.arrays import Arrays, maxima

NO_RIVAL = -12.0  # log-odds
_ROUNDS = 3


def best_rivals(records: np.ndarray, twins: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each pair, the best score of its record with anyone else. Equal `twins` mark the same someone."""
    count = records.max(initial=0) + 1
    best = maxima(records, scores, count, NO_RIVAL)[records]
    leads = twins == maxima(records[scores >= best], twins[scores >= best], count, -1)[records]
    second = maxima(records[~leads], scores[~leads], count, NO_RIVAL)[records]
    return np.where(leads, second, best)


def compete(
    left: np.ndarray, right: np.ndarray, left_twins: np.ndarray, right_twins: np.ndarray, log_odds: np.ndarray
) -> Arrays:
    """Each pair's best rival for its `left` record and for its `right` one, as log-odds.

    A rival that is itself taken counts for less: these are the messages of belief propagation for a matching.
    """
    for_right = np.full(len(log_odds), NO_RIVAL)
    for _ in range(_ROUNDS):
        for_left = best_rivals(left, right_twins[right], log_odds - np.logaddexp(0, for_right))
        for_right = best_rivals(right, left_twins[left], log_odds - np.logaddexp(0, for_left))
    return {"left": best_rivals(left, right_twins[right], log_odds - np.logaddexp(0, for_right)), "right": for_right}
