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

from linkage_core.resolution.clusters import agglomerate
from linkage_core.resolution.svm import Svm, sigmoid
from linkage_core.resolution.threshold import valley
from linkage_core.within.context import UNLIKE, Candidates, Context
from linkage_core.within.features import RENUMBERED
from linkage_core.within.learning import corrected, self_trained

SHIPPED = Path(__file__).with_name("resolver.json")
FORMAT = 1
OWN_SHARE = 0.25  # of a pair's log-odds come from its own score, and the rest from its cluster's
NUMBERED = 5.0  # off the score of "Vol. 1" against "Vol. 2": common in catalogues, too rare in the fitted sets to learn
CAUTION = 0.7  # against merging large clusters, since a difference that many records repeat is no slip
HOPELESS = -3.0  # log-odds below which clusters are not followed any further
SHARPNESS = 1.5  # log-odds for each unit of score, where rivals do not count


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
        return self.likeness.log_odds(features[:, : len(self.likeness.centre)]) - NUMBERED * features[:, RENUMBERED]

    def link(self, candidates: Candidates, features: np.ndarray, one_to_one: bool | None) -> np.ndarray:
        """Log-odds."""
        context = Context(candidates, self.score(features), one_to_one)
        surroundings = context.features(sigmoid(self.rounds[0].log_odds(context.features())))
        alone = context.score - context.threshold
        # Where records on both sides have several partners, a rival says nothing.
        log_odds = context.rivalry * self.rounds[1].log_odds(surroundings) + (1 - context.rivalry) * SHARPNESS * alone
        own = self_trained(features, alone, log_odds)
        # The rounds have placed the threshold already, so this only reorders the pairs around it.
        log_odds += own - np.average(own, weights=sigmoid(log_odds) * sigmoid(-log_odds) + 1e-12)
        return log_odds + corrected(features, surroundings, log_odds, candidates.label)

    def deduplicate(self, candidates: Candidates, features: np.ndarray) -> np.ndarray:
        """Log-odds."""
        left, right, label, (records, _) = candidates
        score = self.score(features)
        tree = agglomerate(records, left, right, score, UNLIKE, CAUTION / SHARPNESS)
        threshold = valley(tree.height[tree.height > UNLIKE])
        alone = SHARPNESS * (score - threshold)
        together = SHARPNESS * (tree.joined(left, right).clip(UNLIKE) - threshold)
        alone += self_trained(features, alone, _blend(alone, together))
        alone += corrected(features, together[:, None], _blend(alone, together), label)
        tree = agglomerate(records, left, right, alone, HOPELESS, CAUTION)
        return _blend(alone, np.maximum(tree.joined(left, right), np.minimum(alone, HOPELESS)))


def _blend(alone: np.ndarray, together: np.ndarray) -> np.ndarray:
    return OWN_SHARE * alone + (1 - OWN_SHARE) * together
