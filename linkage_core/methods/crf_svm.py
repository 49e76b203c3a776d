"""The CRF paper's method: an SVM over the CRF's feature functions, trained on this task's own labels."""

import numpy as np

from linkage_core.alignment.model import Crf
from linkage_core.arrays import Arrays
from linkage_core.methods.within import WithinLanguage
from linkage_core.resolution.svm import Svm
from linkage_core.retrieval.tfidf import cosines
from linkage_core.within.aligner import Aligner, Direction
from linkage_core.within.learning import sample
from linkage_core.within.measures import measured
from linkage_core.within.presets import TABLE_2, shipped, with_types

# Section 3.5's three heuristics, and what section 5 says that they lack
HEURISTICS = ("unmatched", "unmatched in a row", "unmatched position")
EXTENSIONS = ("unmatched weight", "share", "squared share", "rarest matched", "crowded")
LANDMARKS = 150
COST = 1.0
# The paper always has labels. Pairs that tf-idf is sure of stand in for those that the task lacks.
EVEN_COSINE, ODDS_PER_COSINE, SURE, STAND_INS = 0.4, 15.0, 2.0, 30


class CrfSvm(WithinLanguage):
    def default_crf(self) -> Crf:
        types = [field.type for field in self.fields]
        if len(types) == 1:
            return shipped("table 3")
        if {"author", "title"} <= set(types) <= {feature.field_type for feature in TABLE_2}:
            return shipped("table 2")
        return with_types(shipped("default"), types)

    def features(self, aligner: Aligner, ours: Direction, theirs: Direction) -> np.ndarray:
        """The cosine, which the SVM does not see; then the lower and the higher of the two directions' features."""
        sides, apart = [], np.arange(len(aligner.crf.features))
        for direction in (ours, theirs):
            found, sums = measured(aligner, direction).pairs, direction.alignment.features(apart)
            sides.append(np.column_stack([sums, *(found[name] for name in HEURISTICS + EXTENSIONS)]))
        cosine = cosines(aligner.analysis.keys, ours.records, theirs.records)
        return np.hstack([cosine[:, None], np.minimum(*sides), np.maximum(*sides)], dtype=np.float32)

    def log_odds(self, pairs: Arrays) -> np.ndarray:
        features, label = pairs["features"][:, 1:], pairs["label"]
        by_cosine = ODDS_PER_COSINE * (pairs["features"][:, 0].astype(float) - EVEN_COSINE)
        taught = np.where(label >= 0, label, np.where(np.abs(by_cosine) > SURE, by_cosine > 0, -1))
        rows, costs = [], []
        for answer in (0, 1):
            known, guessed = (np.flatnonzero((taught == answer) & ((label >= 0) == it)) for it in (True, False))
            if len(known) + len(guessed) == 0:
                return by_cosine
            for own, total in (known, len(known)), (guessed, min(len(guessed), STAND_INS)):
                rows.append(own[sample(np.ones(len(own)))[0]])
                costs.append(np.full(len(rows[-1]), COST * total / max(len(rows[-1]), 1)))
        rows_, costs_ = np.concatenate(rows), np.concatenate(costs)
        return fit_svm(features[rows_], taught[rows_] == 1, costs_).log_odds(features)


def fit_svm(features: np.ndarray, labels: np.ndarray, costs: np.ndarray | float = COST) -> Svm:
    features = features.astype(np.float32)
    marks = [own[:: 2 * len(own) // LANDMARKS + 1] for own in (features[labels], features[~labels])]
    return Svm.untrained(features, np.concatenate(marks), width=2).fit(features, labels, costs, linear=0.01)
