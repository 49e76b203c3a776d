"""From features to log-odds within one language.

A shipped SVM scores each pair alone, by features that mean the same in any collection. Where matches begin on that
scale differs between collections, so the rest is settled from the run itself: its threshold, its rivals or clusters,
the weights of its own columns, and its labels.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from linkage_core.arrays import Arrays
from linkage_core.resolution.clusters import agglomerate
from linkage_core.resolution.svm import Svm, sigmoid
from linkage_core.resolution.threshold import valley
from linkage_core.within.context import UNLIKE, Candidates, Context
from linkage_core.within.learning import P, corrected, self_trained

SHIPPED = Path(__file__).with_name("resolver.json")
FORMAT = 1
ROUNDS = 3
OWN_SHARE = 0.25  # of a pair's log-odds come from its own score, and the rest from its cluster's
SHARPNESS = 1.5  # log-odds for each unit of score, when deduplicating


@dataclass(frozen=True)
class Resolver:
    likeness: Svm  # over the general features
    rounds: Sequence[Svm]  # over a linking's context; each sees the probabilities of the one before

    @classmethod
    def shipped(cls) -> Self:
        stored = json.loads(SHIPPED.read_text())
        return cls(Svm.from_json(stored["likeness"]), [Svm.from_json(each) for each in stored["rounds"]])

    @classmethod
    def untrained(cls) -> Self:
        return cls(Svm.untrained(np.zeros((1, 1))), [])

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, "likeness": self.likeness.to_json(), "rounds": [svm.to_json() for svm in self.rounds]}

    def score(self, features: np.ndarray) -> np.ndarray:
        return self.likeness.log_odds(features[:, : len(self.likeness.centre)])

    def link(self, candidates: Candidates, features: np.ndarray, one_to_one: bool | None) -> np.ndarray:
        """Log-odds."""
        log_odds, last = self.in_context(candidates, features, one_to_one, self.rounds)
        seen = np.column_stack([features, last.astype(features.dtype)])
        return log_odds + corrected(seen, log_odds, candidates.label, P["lcost"])

    def in_context(
        self, candidates: Candidates, features: np.ndarray, one_to_one: bool | None, rounds: Sequence[Svm | None]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The log-odds after some rounds, and the input of the last, which need not be fitted yet."""
        score = self.score(features)
        context, log_odds = Context(candidates, score, one_to_one), score
        for number, svm in enumerate(rounds):
            found: Arrays = context.features(sigmoid(log_odds) if number else None)
            if number == 2:
                alone = score - context.threshold
                found["self-trained"] = self_trained(features, alone, log_odds)
            inputs = np.column_stack(list(found.values())).astype(np.float32)
            log_odds = svm.log_odds(inputs) if svm else log_odds
        return log_odds, inputs

    def deduplicate(self, candidates: Candidates, features: np.ndarray) -> np.ndarray:
        """Log-odds."""
        left, right, label, (records, _) = candidates
        score = self.score(features)
        tree = agglomerate(records, left, right, score, UNLIKE, UNLIKE + 0.3)
        threshold = valley(tree.height[tree.height > UNLIKE])
        alone = SHARPNESS * (score - threshold)
        together = SHARPNESS * (tree.joined(left, right).clip(UNLIKE) - threshold)
        alone += P["mix"] * self_trained(features, alone, _blend(alone, together))
        if (label >= 0).any():
            seen = np.column_stack([features, together.astype(features.dtype)])
            alone += corrected(seen, _blend(alone, together), label, P["label_cost"])
        floor = -P.get("floor", 3.0)
        tree = agglomerate(records, left, right, alone, floor, floor + 0.3, P.get("caution", 0))
        return _blend(alone, np.maximum(tree.joined(left, right), np.minimum(alone, floor)))


def _blend(alone: np.ndarray, together: np.ndarray) -> np.ndarray:
    return OWN_SHARE * alone + (1 - OWN_SHARE) * together
