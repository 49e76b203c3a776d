"""The default method between Japanese and English: a lattice, the CRF, and SVMs that know of competition."""

import numpy as np

from linkage_core.across.alignment import align, evidence
from linkage_core.across.analysis import English, analyse
from linkage_core.across.features import pair_features
from linkage_core.across.learning import learn, touched_pairs
from linkage_core.across.retrieval import build_index, candidates, english_postings, japanese_postings
from linkage_core.across.scoring import Scorer, shipped_scorer
from linkage_core.across.sentences import encode_titles, nearest_titles, sentence_features
from linkage_core.arrays import Arrays, prefixed, section
from linkage_core.methods.method import LearningMethod
from linkage_core.resolution.candidates import distinct_pairs
from linkage_core.resolution.svm import sigmoid
from linkage_core.task import Task
from linkage_core.threads import in_blocks

PAIRS_PER_BLOCK = 4096
MATCH = 0.65  # the probability; a wrong link in a catalogue costs more than a missing one


class AcrossLanguages(LearningMethod):
    def __init__(self, task: Task, scorer: Scorer | None = None, english: English | None = None) -> None:
        """`scorer` takes the place of the shipped SVMs, and `english` spares the analysis of that table."""
        super().__init__(task)
        self.scorer, self.english = scorer, english
        self.japanese_is_left = task.left.language == "ja"
        self.has_encoder = bool(task.settings.encoder)

    def analyse(self) -> Arrays:
        terms = prefixed("sentence", encode_titles(self.task)) if self.has_encoder else {}
        terms |= analyse(self.task, self.english)
        if not self.japanese_is_left:
            postings = japanese_postings(terms)
        else:
            postings = self.english.postings if self.english else english_postings(section("english", terms))
        return terms | prefixed("index", build_index(terms, self.japanese_is_left, postings))

    def retrieve(self, terms: Arrays, records: range) -> tuple[np.ndarray, np.ndarray]:
        found = [candidates(terms, records, self.japanese_is_left, self.task.settings.top)]
        if self.has_encoder:
            found.append(nearest_titles(terms, records, self.japanese_is_left))
        pairs = distinct_pairs(dict(zip(("left", "right"), np.hstack(found), strict=True)))
        return pairs["left"], pairs["right"]

    def align(self, terms: Arrays, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        def features(block: slice) -> np.ndarray:
            records = self._turned(left[block], right[block])
            found = pair_features(terms, align(self.task, terms, *records))
            if self.has_encoder:
                found |= sentence_features(section("sentence", terms), *records)
            return np.column_stack(list(found.values())).astype(np.float16)

        return np.concatenate(in_blocks(features, len(left), PAIRS_PER_BLOCK))

    def learn(self, terms: Arrays, pairs: Arrays) -> Arrays:
        scored = self._by_language(pairs) | self.resolve(terms, pairs)
        learned = learn(self.task, terms, scored)
        left, right = self._turned(*touched_pairs(terms, learned, scored))
        order = np.lexsort((right, left))
        return learned | {"left": left[order], "right": right[order]}

    def resolve(self, terms: Arrays, pairs: Arrays) -> Arrays:
        scorer = self.scorer or shipped_scorer(self.has_encoder)
        probability = sigmoid(scorer.log_odds(terms, self._by_language(pairs)))
        return {"probability": probability, "match": probability > MATCH}

    def explain(self, terms: Arrays, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return evidence(self.task, terms, align(self.task, terms, *self._turned(left, right)))

    def _turned(self, one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Left and right as Japanese and English, or the other way round."""
        return (one, other) if self.japanese_is_left else (other, one)

    def _by_language(self, pairs: Arrays) -> Arrays:
        return pairs | dict(zip(("japanese", "english"), self._turned(pairs["left"], pairs["right"]), strict=True))
