"""From features to probabilities: one SVM judges a pair by itself, and a second one among the other pairs."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from linkage_core.across.context import context_features
from linkage_core.arrays import Arrays
from linkage_core.resolution.svm import Svm

SHIPPED_SVMS = Path(__file__).with_name("svms.json")


class Scorer(NamedTuple):
    alone: Svm
    in_context: Svm

    def log_odds(self, terms: Arrays, pairs: Arrays) -> np.ndarray:
        """`pairs` holds `japanese` and `english` records, their `features`, and each one's `label`."""
        return self.in_context.log_odds(with_context(self.alone, terms, pairs))

    def to_json(self) -> dict[str, Any]:
        return {name: svm.to_json() for name, svm in self._asdict().items()}


def with_context(alone: Svm, terms: Arrays, pairs: Arrays) -> np.ndarray:
    own = alone.log_odds(pairs["features"])
    context = context_features(terms, pairs["japanese"], pairs["english"], own)
    return np.column_stack([own.clip(-10), *context.values(), pairs["features"]]).astype(np.float32)


@cache
def shipped_scorer(name: str) -> Scorer:
    return Scorer(**{step: Svm.from_json(svm) for step, svm in json.loads(SHIPPED_SVMS.read_bytes())[name].items()})
