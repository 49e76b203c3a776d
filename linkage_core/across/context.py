"""What the other pairs say about a pair: its rivals, and where the rest of its series found their partners."""

import numpy as np

from linkage_core.arrays import Arrays, best_rows, maxima
from linkage_core.resolution.competition import NO_RIVAL, best_rivals, compete
from linkage_core.resolution.svm import sigmoid

# A file of a few records says little about how many have partners, so it counts as if it had more of a usual kind.
_USUAL_DESIGNS, _USUAL_SHARE, _LEAST_SHARE = 10, 0.3, 0.1


def context_features(terms: Arrays, japanese: np.ndarray, english: np.ndarray, log_odds: np.ndarray) -> Arrays:
    """Each feature by name, of shape (pairs,). `log_odds` are the pairs' own."""
    our_twins, their_twins = terms["japanese_twins"], terms["english_twins"]
    rivals = compete(japanese, english, our_twins, their_twins, log_odds)
    claim = np.logaddexp(0, rivals["right"])
    free = log_odds - claim
    behind = maxima(japanese, free, len(our_twins), NO_RIVAL)[japanese] - free
    outbid = np.logaddexp(0, best_rivals(english, our_twins[japanese], log_odds) - log_odds - 1)
    lead = (free - np.maximum(rivals["left"], -7)).clip(0, 6)
    found = {
        "claim": claim,
        "behind": np.log1p(behind.clip(0)),
        "outbid": np.log1p(outbid),
        "lead": lead,
    }
    belief = sigmoid(free - behind)
    found["partnered"] = _share_partnered(our_twins[japanese], their_twins[english], belief)
    return found | _series_agreement(terms, japanese, english, belief)


def _share_partnered(ours: np.ndarray, theirs: np.ndarray, belief: np.ndarray) -> np.ndarray:
    """The log of the share of the other designs that have a partner. Where few do, a fair likeness is mostly chance."""
    linked = maxima(ours, belief**2, ours.max(initial=0) + 1)
    designs = min(np.count_nonzero(np.bincount(side)) for side in (ours, theirs))
    share = (linked.sum() - linked[ours] + _USUAL_SHARE * _USUAL_DESIGNS) / (designs - 1 + _USUAL_DESIGNS)
    return np.log(share.clip(_LEAST_SHARE, 1))


def _series_agreement(terms: Arrays, japanese: np.ndarray, english: np.ndarray, belief: np.ndarray) -> Arrays:
    """A museum describes the sheets of one series alike, so the other sheets' partners show what to expect."""
    series, design = terms["japanese_series"][japanese].astype(np.int64), terms["japanese_twins"][japanese]
    design = np.unique(series << 32 | design, return_inverse=True)[1]
    belief = belief * (series > 0)

    def from_other_designs(kind: np.ndarray) -> np.ndarray:
        """How many other designs of the series have a partner of this pair's kind."""
        own = np.unique(design << 32 | kind, return_inverse=True)[1]
        shared = np.unique(series << 32 | kind, return_inverse=True)[1]
        votes = best_rows(own, belief)
        return (np.bincount(shared[votes], belief[votes])[shared] - belief[votes][own]).clip(0)

    linked = from_other_designs(np.zeros(len(series), np.int64))
    alike = from_other_designs(terms["english_batch"][english])

    years = terms["years_english"][english].astype(np.float64)
    votes = best_rows(design, belief * (years[:, 1] - years[:, 0] <= 10))
    weight = np.where(years[votes, 1] - years[votes, 0] <= 10, belief[votes], 0)
    mass, total = (
        np.bincount(series[votes], values, 1)[series] - values[design]
        for values in (weight, weight * years[votes].mean(1))
    )
    usual = total / np.maximum(mass, 1e-6)
    gap = np.maximum(np.maximum(years[:, 0] - usual, usual - years[:, 1]) - 1.5, 0)
    trust, precision = mass.clip(0) / (mass.clip(0) + 1), 1 / (1 + (years[:, 1] - years[:, 0]) / 8)
    return {
        "series_unlike": linked / (linked + 3) * np.exp(-2 * alike),
        "series_years": trust * precision / (1 + gap / 2),
        "series_years_apart": trust * np.log1p(np.minimum(gap, 30)),
    }
