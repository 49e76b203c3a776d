"""The default method between Japanese and English: a lattice, the CRF, and an SVM that knows of competition."""

import numpy as np

from linkage_core.across.alignment import align, evidence
from linkage_core.across.analysis import analyse
from linkage_core.across.features import pair_features
from linkage_core.across.kinship import kinship
from linkage_core.across.retrieval import build_index, candidates
from linkage_core.across.scoring import Scorer, shipped_scorer
from linkage_core.arrays import Arrays, prefixed
from linkage_core.methods.method import Method
from linkage_core.resolution.svm import sigmoid
from linkage_core.task import Task
from linkage_core.threads import in_blocks

PAIRS_PER_BLOCK = 4096


class AcrossLanguages(Method):
    def __init__(self, task: Task, scorer: Scorer | None = None) -> None:
        """`scorer` takes the place of the shipped SVMs."""
        super().__init__(task)
        self.scorer = scorer
        self.japanese_is_left = task.left.language == "ja"

    def by_language(self, left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return (left, right) if self.japanese_is_left else (right, left)

    def analyse(self) -> Arrays:
        terms = analyse(self.task)
        return terms | kinship(terms) | prefixed("index", build_index(terms, self.japanese_is_left))

    def retrieve(self, terms: Arrays, records: range) -> tuple[np.ndarray, np.ndarray]:
        return candidates(terms, records, self.japanese_is_left, self.task.settings.top)

    def align(self, terms: Arrays, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        def features(block: slice) -> np.ndarray:
            aligned = align(self.task, terms, *self.by_language(left[block], right[block]))
            return np.column_stack(list(pair_features(terms, aligned).values())).astype(np.float32)

        return np.concatenate(in_blocks(features, len(left), PAIRS_PER_BLOCK))

    def resolve(self, terms: Arrays, pairs: Arrays) -> Arrays:
        japanese, english = self.by_language(pairs["left"], pairs["right"])
        scorer = self.scorer or shipped_scorer("dictionaries")
        probability = sigmoid(scorer.log_odds(terms, pairs | {"japanese": japanese, "english": english}))
        return {"probability": probability, "match": probability > 0.7}

    def explain(self, terms: Arrays, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return evidence(self.task, terms, align(self.task, terms, *self.by_language(left, right)))
