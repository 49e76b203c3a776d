"""What a run learns about its own tables: from its own sure answers, and from people's decisions."""

import numpy as np

from linkage_core.resolution.svm import Svm, sigmoid

SAMPLE = 5000
P = {"self_cost": 20.0, "label_cost": 0.01, "marks": 0, "linear": 1.0, "width": 1.0, "mix": 0.5, "lcost": 0.01}


def self_trained(features: np.ndarray, log_odds: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """What to add to `log_odds`, which see each pair alone, to agree with `answers`, which see the pairs around it too.

    If pairs that differ in year keep losing to pairs that do not, the year comes to count for more.
    """
    rows, stands_for = sample(np.maximum(sigmoid(answers), sigmoid(log_odds)).clip(0.01))
    costs = stands_for * np.abs(np.tanh(answers[rows] / 2)) * P["self_cost"] / max((answers > 0).sum(), 500)
    drawn = features[rows].astype(np.float32)
    return Svm.untrained(drawn).fit(drawn, answers[rows] > 0, costs, prior=log_odds[rows]).log_odds(features)


def corrected(features: np.ndarray, log_odds: np.ndarray, label: np.ndarray, cost: float) -> np.ndarray:
    """What to add to `log_odds` to agree with the labels. It grows with their number, so a few cannot do much harm."""
    known = np.flatnonzero(label >= 0)
    if not len(known):
        return np.zeros(len(label))
    known = known[sample(np.where(label[known] == 1, 1, sigmoid(log_odds[known] + 3)))[0]]
    drawn = features[sample(sigmoid(log_odds + 1))[0]].astype(np.float32)
    examples = features[known].astype(np.float32)
    svm = Svm.untrained(drawn, examples[:: len(examples) // 300 + 1] if P["marks"] else None, P["width"])
    return svm.fit(examples, label[known] == 1, cost, prior=log_odds[known], linear=P["linear"]).log_odds(features)


def sample(interest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """About SAMPLE rows at most, drawn in proportion to `interest`; and how many rows each stands for."""
    chance = (
        np.minimum(1, (interest + 1e-9) * SAMPLE / (interest + 1e-9).sum())
        if len(interest) > SAMPLE
        else np.ones(len(interest))
    )
    rows = np.flatnonzero(np.random.default_rng(0).random(len(chance)) < chance)
    return rows, 1 / chance[rows]
