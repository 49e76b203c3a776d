"""What a run learns about its own tables: from its own sure answers, and from people's decisions."""

import numpy as np

from linkage_core.resolution.svm import Svm, sigmoid

SAMPLE = 5000
SELF_COST = 60.0  # shared among the run's matches
SELF_TRUST = 0.5  # the share of a self-trained correction that is applied, since its teacher may be wrong
LABEL_COST = 0.01  # of each
SURE = 2.0  # log-odds
SURPRISING = 2.5  # log-odds against a label
MANY = 20
ANCHORING = 2.0  # labels that the anchors are worth for each one lacking, and that one anchor is worth at most


def self_trained(features: np.ndarray, log_odds: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """What to add to `log_odds`, which see each pair alone, to agree with `answers`, which see the pairs around it too.

    If pairs that differ in year keep losing to pairs that do not, the year comes to count for more.
    """
    rows, stands_for = sample(sigmoid(np.maximum(answers, log_odds)).clip(0.01))
    costs = stands_for * np.abs(np.tanh(answers[rows] / 2)) * SELF_COST / max((answers > 0).sum(), 500)
    drawn = features[rows].astype(np.float32)
    return SELF_TRUST * Svm.untrained(drawn).fit(drawn, answers[rows] > 0, costs, log_odds[rows]).log_odds(features)


def corrected(features: np.ndarray, surroundings: np.ndarray, log_odds: np.ndarray, label: np.ndarray) -> np.ndarray:
    """What to add to `log_odds` to agree with the labels. It grows with their number, so a few cannot do much harm."""
    known = np.flatnonzero(label >= 0)
    if not len(known):
        return np.zeros(len(label))
    known = known[sample(np.where(label[known] == 1, 1, sigmoid(log_odds[known] + 3)))[0]]
    parts = features, surroundings.astype(features.dtype)

    def seen(rows: np.ndarray) -> np.ndarray:
        return np.column_stack([part[rows] for part in parts])

    svm = Svm.untrained(seen(sample(sigmoid(log_odds + 1))[0]).astype(np.float32))
    # Rejections alone would drag every pair down and acceptances alone up,
    # so the model's own sure answers make up for the side that has fewer.
    lacking = int((label[known] == 0).sum() - (label[known] == 1).sum())
    anchors = np.flatnonzero((label < 0) & (np.sign(lacking) * log_odds > SURE) & (np.abs(log_odds) < 3 * SURE))
    anchors = anchors[sample(np.ones(len(anchors)))[0]]
    # A label that flatly contradicts the model is a slip or a rarity. It holds for its pair, and teaches little.
    surprise = np.where(label[known] == 1, -log_odds[known], log_odds[known]).clip(0)
    credible = 1 / (1 + (surprise / SURPRISING) ** 4)
    surprises = (1 - credible).sum()
    credible = np.maximum(credible, (surprises / (surprises + MANY)) ** 4)  # but many are a rule
    rows, answers = np.r_[known, anchors], np.r_[label[known] == 1, log_odds[anchors] > 0]
    costs = np.r_[credible, np.full(len(anchors), min(ANCHORING * abs(lacking) / max(len(anchors), 1), ANCHORING))]
    return svm.fit(seen(rows), answers, LABEL_COST * costs, log_odds[rows]).log_odds(*parts)


def sample(interest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """About SAMPLE rows at most, drawn in proportion to `interest`; and how many rows each stands for."""
    if len(interest) <= SAMPLE:
        return np.arange(len(interest)), np.ones(len(interest))
    interest = interest + 1e-9
    chance = np.minimum(1, interest * SAMPLE / interest.sum())
    rows = np.flatnonzero(np.random.default_rng(0).random(len(chance)) < chance)
    return rows, 1 / chance[rows]
