import json

import numpy as np
from sklearn.svm import LinearSVC

from linkage_core.resolution.svm import Svm, sigmoid


def test_the_linear_solution_is_liblinears():
    random = np.random.default_rng(0)
    features = random.normal(size=(300, 5))
    labels = features @ [2, -1, 0, 1, 0] + random.normal(size=300) > 0.5
    svm = Svm.untrained(features).fit(features, labels, costs=0.2)
    points = (features - svm.centre) / svm.spread
    reference = LinearSVC(C=0.1, tol=1e-8).fit(points, labels)
    np.testing.assert_allclose(svm.margins(features), reference.decision_function(points), atol=1e-3)


def test_landmarks_learn_a_ring_and_survive_json():
    features = np.random.default_rng(1).normal(size=(1000, 2))
    labels = (features**2).sum(1) < 1
    svm = Svm.untrained(features, features[:30]).fit(features[:500], labels[:500], costs=10)
    stored = Svm.from_json(json.loads(json.dumps(svm.to_json())))
    assert ((stored.log_odds(features[500:]) > 0) == labels[500:]).mean() > 0.95


def test_calibration_recovers_the_true_odds():
    random = np.random.default_rng(2)
    margins = random.normal(size=20_000)
    labels = random.random(20_000) < sigmoid(4 * margins - 1)
    svm = Svm.untrained(np.zeros((1, 1))).calibrate(margins, labels)
    np.testing.assert_allclose([svm.slope, svm.offset], [4, -1], atol=0.15)


def test_labels_that_agree_with_the_prior_change_nothing():
    features = np.random.default_rng(3).normal(size=(50, 3))
    correction = Svm.untrained(features).fit(features[:5], np.zeros(5, bool), prior=np.full(5, -6.0))
    assert not correction.log_odds(features).any()
