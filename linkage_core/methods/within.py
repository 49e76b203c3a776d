"""The default method within one language."""

import numpy as np

from linkage_core.alignment.model import Crf
from linkage_core.arrays import Arrays, prefixed, section
from linkage_core.errors import InputError, gettext_noop
from linkage_core.halves import halved
from linkage_core.methods.method import Method
from linkage_core.resolution.svm import sigmoid
from linkage_core.retrieval.tfidf import Index, index, neighbours
from linkage_core.task import Task
from linkage_core.within.aligner import Aligner, Direction
from linkage_core.within.analysis import Analysis, analyse
from linkage_core.within.context import Candidates
from linkage_core.within.features import pair_features
from linkage_core.within.fields import fields
from linkage_core.within.presets import shipped
from linkage_core.within.resolver import Resolver

CANDIDATES = 15  # for each record, at least
AMONG_DUPLICATES = 4  # unless more are near: most records have no duplicate, and no rivals need weighing


class WithinLanguage(Method):
    def __init__(self, task: Task, resolver: Resolver | None = None) -> None:
        super().__init__(task)
        self.resolver = resolver or Resolver.shipped()
        self.fields = fields(task.left, task.other)
        if not self.fields:
            raise InputError(
                gettext_noop("There is nothing to compare: apart from ids and web addresses, the records are empty.")
            )
        self.tables = [task.left] if task.right is None else [task.left, task.right]
        self.first_right = 0 if task.deduplicates else len(task.left)
        wanted = max(CANDIDATES, task.settings.top)
        self.candidates_each = wanted, AMONG_DUPLICATES if task.deduplicates else wanted

    def default_crf(self) -> Crf:
        return shipped("default")

    def analyse(self) -> Arrays:
        analysis = analyse(self.tables, self.fields)
        right = self.first_right + np.arange(len(self.task.other))
        postings = index(analysis.keys, right, 0, len(self.task.left))
        layout = {"fields": np.array([field[:2] for field in self.fields]), "first_right": np.array([self.first_right])}
        return analysis.to_arrays() | prefixed("index", postings._asdict()) | layout

    def retrieve(self, terms: Arrays, records: range) -> tuple[np.ndarray, np.ndarray]:
        postings = Index(**section("index", terms))
        return self.as_pairs(*neighbours(Analysis.from_arrays(terms).keys, postings, records, *self.candidates_each))

    def align(self, terms: Arrays, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        aligner, *records = self.aligning(terms, left, right)
        return aligner.each_block(lambda *both: halved(self.features(aligner, *both)).view(np.float16), *records)

    def features(self, aligner: Aligner, ours: Direction, theirs: Direction) -> np.ndarray:
        """32-bit floats of shape (pairs, features)."""
        return pair_features(aligner, ours, theirs)

    def resolve(self, terms: Arrays, pairs: Arrays) -> Arrays:
        log_odds = self.log_odds(pairs) if len(pairs["left"]) else np.zeros(0)
        untitled = Analysis.from_arrays(terms).statistics.untitled
        left, right = self.numbered(pairs["left"], pairs["right"])
        # Two works called "Untitled" may share artist, date and medium, so only a person can call them the same.
        log_odds = np.where(untitled[left] | untitled[right], -np.logaddexp(0.2, -log_odds), log_odds)
        return {"probability": sigmoid(log_odds), "match": log_odds > 0}

    def log_odds(self, pairs: Arrays) -> np.ndarray:
        if self.task.deduplicates:
            return self.resolver.deduplicate(self.candidates(pairs), pairs["features"])
        return self.resolver.link(self.candidates(pairs), pairs["features"], self.task.settings.one_to_one)

    def candidates(self, pairs: Arrays) -> Candidates:
        return Candidates(pairs["left"], pairs["right"], pairs["label"], (len(self.task.left), len(self.task.other)))

    def explain(self, terms: Arrays, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        aligner, *records = self.aligning(terms, left, right)
        return aligner.evidence(*records)

    def aligning(self, terms: Arrays, left: np.ndarray, right: np.ndarray) -> tuple[Aligner, np.ndarray, np.ndarray]:
        """What aligns these pairs, and its numbers for their records."""
        return self.aligner(Analysis.from_arrays(terms)), *self.numbered(left, right)

    def aligner(self, analysis: Analysis) -> Aligner:
        crf = Crf.from_json(self.task.settings.crf) if self.task.settings.crf else self.default_crf()
        return Aligner(analysis, self.fields, crf)

    def numbered(self, left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Positions in the two tables as records of the analysis."""
        return left.astype(np.int32), right.astype(np.int32) + self.first_right

    def as_pairs(self, records: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The other way round, for records in either order."""
        return np.minimum(records, others), np.maximum(records, others) - self.first_right
