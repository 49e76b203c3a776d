"""Fitting the two SVMs to runs whose true pairs are known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkage_core.across.scoring import Scorer, with_context
from linkage_core.arrays import Arrays
from linkage_core.resolution.svm import Svm

LANDMARKS, KERNEL_WIDTH = 300, 0.6


class Example(NamedTuple):
    terms: Arrays
    pairs: Arrays  # `japanese`, `english`, `features`, `true`, and `used`: false for a pair that is held out
    weight: float
    is_whole: bool  # no partner was removed, so that its pairs are new to the first SVM


def fit_scorer(examples: Sequence[Example]) -> Scorer:
    whole = [example for example in examples if example.is_whole]
    alone = _fit_kernel(*_gathered(whole, [example.pairs["features"] for example in whole]))
    own = [alone.log_odds(example.pairs["features"]) for example in examples]
    in_context = [with_context(one.terms, one.pairs, odds, odds) for one, odds in zip(examples, own, strict=True)]
    features, true, weights = _gathered(examples, in_context)
    return Scorer(
        alone, _calibrated(Svm.untrained(features).fit(features, true, 0.1 * weights), features, true, weights)
    )


def _gathered(examples: Sequence[Example], features: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    used = np.concatenate([example.pairs["used"] for example in examples])
    true = np.concatenate([example.pairs["true"] for example in examples])
    weights = np.repeat([example.weight for example in examples], list(map(len, features)))
    return np.concatenate(features, dtype=np.float32)[used], true[used], weights[used]


def _fit_kernel(features: np.ndarray, true: np.ndarray, weights: np.ndarray) -> Svm:
    """A linear SVM finds the hard pairs, and some of those become the Gaussian kernel's landmarks."""
    margins = Svm.untrained(features).fit(features, true, 0.1 * weights).margins(features)
    hard, near = np.flatnonzero(np.where(true, margins < 1.2, margins > -0.7)), true | (margins > -1.6)
    landmarks = features[np.random.default_rng(0).permutation(hard)[:LANDMARKS]]
    svm = Svm.untrained(features, landmarks, KERNEL_WIDTH).fit(
        features[near], true[near], 0.5 * weights[near], linear=0.1
    )
    return _calibrated(svm, features, true, weights)


def _calibrated(svm: Svm, features: np.ndarray, true: np.ndarray, weights: np.ndarray) -> Svm:
    return svm.calibrate(svm.margins(features), true, weights)
