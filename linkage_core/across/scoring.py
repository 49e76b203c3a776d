"""From features to probabilities: one SVM judges a pair by itself, and a second one among the other pairs."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from linkage_core.across.context import context_features
from linkage_core.arrays import Arrays
from linkage_core.resolution.competition import NO_RIVAL
from linkage_core.resolution.svm import Svm, sigmoid

SHIPPED_SVMS = Path(__file__).with_name("svms.json")
ACCEPTED = 4.0  # the least log-odds with which an accepted pair competes
LARGEST_CORRECTION = 3.0  # log-odds
DECISION_COST = 0.01  # small, so that only many decisions that agree move the shipped weights far


class Scorer(NamedTuple):
    alone: Svm
    in_context: Svm

    def log_odds(self, terms: Arrays, pairs: Arrays) -> np.ndarray:
        """`pairs` holds `japanese` and `english` records, their `features`, and each one's `label`."""
        own, label = self.alone.log_odds(pairs["features"]), pairs["label"]
        features = with_context(terms, pairs, own, own)
        known = label >= 0
        if not known.any():
            return self.in_context.log_odds(features)
        # The weights are corrected by what the model would have said of the decided pairs, had it not been told.
        untold = self.in_context.log_odds(features)
        described, plausible = np.c_[features, pairs["features"]], untold >= min(np.quantile(untold, 0.9), 0)
        correction = Svm.untrained(described[plausible]).fit(
            described[known], label[known] == 1, _costs(label[known] == 1, untold[known]), prior=untold[known]
        )
        believed = np.select([label == 1, label == 0], [own.clip(ACCEPTED), NO_RIVAL], own)
        features = with_context(terms, pairs, own, believed)
        shift = correction.log_odds(np.c_[features, pairs["features"]])
        return self.in_context.log_odds(features) + LARGEST_CORRECTION * np.tanh(shift / LARGEST_CORRECTION)

    def to_json(self) -> dict[str, Any]:
        return {name: svm.to_json() for name, svm in self._asdict().items()}


def _costs(accepted: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    """Staff who only ever accept, or only reject, say little about the other pairs.

    So the surprise of either verdict counts only as far as the other verdict has some too.
    """
    surprise = np.bincount(accepted, np.abs(accepted - sigmoid(log_odds)), 2)
    return DECISION_COST * np.minimum((2 * surprise[::-1] + 1) / (surprise + 1), 1)[accepted.astype(int)]


def with_context(terms: Arrays, pairs: Arrays, own: np.ndarray, believed: np.ndarray) -> np.ndarray:
    """The second SVM's features: a pair's `own` log-odds, and what is `believed` of the pairs around it."""
    context = context_features(terms, pairs["japanese"], pairs["english"], believed)
    return np.column_stack([own.clip(-15), *context.values()]).astype(np.float32)


@cache
def shipped_scorer(with_encoder: bool) -> Scorer:
    stored = json.loads(SHIPPED_SVMS.read_bytes())["encoder" if with_encoder else "dictionaries"]
    return Scorer(**{step: Svm.from_json(svm) for step, svm in stored.items()})
