"""The kernels against a plain enumeration of every labelling, on generated cases."""

import itertools
import json
import math

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from linkage_core import InputError
from linkage_core.alignment.features import GENERAL, Feature
from linkage_core.alignment.matches import DIFFERENCES, NULL, Matches
from linkage_core.alignment.model import Crf
from linkage_core.alignment.training import objective, train
from linkage_core.arrays import offsets

KINDS = ["a", "b"]
TYPES = [GENERAL, "title", "author"]
FEATURES = [Feature(t, k) for t in TYPES for k in KINDS] + [
    Feature(*combination) for combination in itertools.product(TYPES, KINDS, KINDS, DIFFERENCES)
]


class Case:
    """Two record pairs, in which every span of X is a label, similar or not."""

    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        self.crf = Crf(KINDS, FEATURES, rng.normal(0, 2, len(FEATURES)).tolist())
        self.pairs = []
        for _ in range(2):
            spans = [(s, e) for s in range(3) for e in range(s + 1, min(3, s + 1 + seed % 2) + 1)]
            cut = rng.integers(4)
            terms = []
            for field in np.cumsum(rng.random(rng.integers(5)) < 0.2):
                labels = [
                    (s, e, int(s >= cut), rng.choice(3, p=[0.2, 0.6, 0.2]), rng.random(2) * (rng.random(2) < 0.6))
                    for s, e in spans
                ]
                terms.append((field, labels))
            self.pairs.append(terms)
        terms = [term for pair in self.pairs for term in pair]
        listed = [[label for label in labels if label[4].any()] for _, labels in terms]
        self.listed = [label for labels in listed for label in labels]
        self.matches = Matches(
            offsets(map(len, self.pairs)),
            np.array([field for field, _ in terms], int),
            np.array([len(labels) + 1 - len(kept) for (_, labels), kept in zip(terms, listed, strict=True)], int),
            offsets(map(len, listed)),
            *(np.array([label[at] for label in self.listed], int) for at in range(4)),
            np.array([label[4] for label in self.listed]).reshape(-1, 2),
        )
        bounds = itertools.pairwise(self.matches.term_matches)
        self.some_labels = np.array([rng.choice([NULL, *range(a, b)]) for a, b in bounds], np.int32)

    def paths(self, labels):
        chosen = iter(None if label == NULL else self.listed[label] for label in labels)
        return [[next(chosen) for _ in pair] for pair in self.pairs]

    def all_scores(self, terms):
        paths = itertools.product(*([None, *labels] for _, labels in terms))
        return [counts(terms, path) @ self.crf.weights for path in paths]


def counts(terms, path):
    """Equations 7 and 8, summed over a labelling."""
    total = dict.fromkeys(FEATURES, 0.0)
    for i, label in enumerate(path):
        if label is None:
            continue
        start, end, field, field_type, similarities = label
        for t, k in itertools.product({0, field_type}, range(2)):
            total[Feature(TYPES[t], KINDS[k])] += similarities[k]
        before = path[i - 1] if i and terms[i][0] == terms[i - 1][0] else None
        if before is None or before[2] != field:
            continue
        difference = 1 if before[1] == start else -1 if before[0] == end else 0 if before[:2] == (start, end) else None
        if difference is not None:
            for t, k, j in itertools.product({0, field_type * (field_type == before[3])}, range(2), range(2)):
                total[Feature(TYPES[t], KINDS[k], KINDS[j], difference)] += similarities[k] * before[4][j]
    return np.array(list(total.values()))


@pytest.mark.parametrize("seed", range(60))
def test_viterbi_finds_the_best_labelling_and_sums_its_features(seed):
    case = Case(seed)
    alignment = case.crf.align(case.matches)
    sums = alignment.features(np.arange(len(case.crf.features)))
    for terms, path, features in zip(case.pairs, case.paths(alignment.labels), sums, strict=True):
        assert counts(terms, path) @ case.crf.weights == pytest.approx(max(case.all_scores(terms)))
        assert features * len(terms) == pytest.approx(counts(terms, path))


@pytest.mark.parametrize("seed", range(30))
def test_the_likelihood_and_its_gradient(seed):
    case = Case(seed)
    weights = np.array(case.crf.weights)
    loss = objective(Crf.untrained(KINDS, FEATURES), case.matches, case.some_labels, sigma=2)
    expected = weights @ weights / 8 + sum(
        math.log(np.exp(case.all_scores(terms)).sum()) - counts(terms, path) @ weights
        for terms, path in zip(case.pairs, case.paths(case.some_labels), strict=True)
    )
    value, gradient = loss(weights)
    assert value == pytest.approx(expected)
    assert gradient == pytest.approx(approx_fprime(weights, lambda w: loss(w)[0], 1e-7), abs=1e-4)


def test_training_recovers_the_labels_of_a_model():
    case = Case(3)
    labels = case.crf.align(case.matches).labels
    assert (labels != NULL).any()
    trained = train(Crf.untrained(KINDS, FEATURES), case.matches, labels, sigma=100)
    assert trained.align(case.matches).labels.tolist() == labels.tolist()


def test_a_model_survives_json():
    crf = Case(0).crf
    assert Crf.from_json(json.loads(json.dumps(crf.to_json()))) == crf


@pytest.mark.parametrize(
    "change",
    [{"kind": "svm"}, {"format": 99}, {"features": []}, {"features": [["general", "z", None, 1, 0]]}, {"features": 3}],
)
def test_other_json_is_refused(change):
    with pytest.raises(InputError):
        Crf.from_json(Case(0).crf.to_json() | change)
