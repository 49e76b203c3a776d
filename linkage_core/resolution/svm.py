"""The SVM of the CRF paper's section 3.5, solved in the primal so that it can start from another model's answers.

The kernel is linear, plus a Gaussian one over some landmark pairs. Platt's sigmoid turns margins into probabilities.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from linkage_core.halves import clipped_products
from linkage_core.threads import in_blocks

ODDS_PER_MARGIN = 3.0  # the log-odds of a pair that lies on the margin, until `calibrate` measures them
MAX_SPREADS = 6.0  # a feature is clipped this many standard deviations from its mean
MAX_STEPS = 30


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


@dataclass(frozen=True)
class Svm:
    centre: np.ndarray  # (features,)
    spread: np.ndarray  # (features,)
    landmarks: np.ndarray  # (landmarks, features), standardised
    gamma: float
    weights: np.ndarray  # (1 + features + landmarks,)
    slope: float = ODDS_PER_MARGIN
    offset: float = 0.0

    @classmethod
    def untrained(cls, features: np.ndarray, landmarks: np.ndarray | None = None, width: float = 1.0) -> Self:
        """Standardises like `features`, of shape (pairs, features). `landmarks` are more such rows."""
        centre, spread = features.mean(0, np.float64), features.std(0, np.float64)
        varies = spread > 1e-6
        spread[~varies] = 1
        marks = ((features[:0] if landmarks is None else landmarks) - centre) / spread
        gamma = 1 / (width * max(int(varies.sum()), 1))
        return cls(centre, spread, marks.clip(-MAX_SPREADS, MAX_SPREADS), gamma, np.zeros(1 + sum(marks.shape)))

    def basis(self, features: np.ndarray) -> np.ndarray:
        """What the weights multiply: 1, the standardised features, and the kernel's value at each landmark."""
        width = len(self.centre)
        basis = np.ones((len(features), len(self.weights)), np.float32)
        points, kernel, marks = basis[:, 1 : 1 + width], basis[:, 1 + width :], self.landmarks.astype(np.float32)
        np.clip((features - self.centre.astype("f")) / self.spread.astype("f"), -MAX_SPREADS, MAX_SPREADS, out=points)
        distances = (points**2).sum(1)[:, None] + (marks**2).sum(1) - 2 * points @ marks.T
        np.exp(-self.gamma * distances, out=kernel)
        return basis

    def margins(self, *parts: np.ndarray) -> np.ndarray:
        """The features may come as several groups of columns, which spares a copy of them all."""
        linear = not len(self.landmarks) and all(part.dtype == np.float16 for part in parts)
        margins = self._linear_margins if linear else lambda rows: self.basis(rows) @ self.weights.astype(np.float32)
        blocks = in_blocks(lambda rows: margins(np.hstack([part[rows] for part in parts])), len(parts[0]), 4096)
        return np.concatenate(blocks, dtype=np.float64)

    def _linear_margins(self, features: np.ndarray) -> np.ndarray:
        """The same, without standardising millions of rows first."""
        weights, reach = self.weights[1:] / self.spread, MAX_SPREADS * self.spread
        products = clipped_products(features, self.centre - reach, self.centre + reach, weights)
        return products + (self.weights[0] - self.centre @ weights)

    def log_odds(self, *parts: np.ndarray) -> np.ndarray:
        return self.slope * self.margins(*parts) + self.offset

    def fit(
        self,
        features: np.ndarray,
        labels: np.ndarray,
        costs: np.ndarray | float = 1.0,
        prior: np.ndarray | float = 0.0,
        linear: float = 1.0,
    ) -> Self:
        """Minimise the squared hinge loss, each pair's times its cost, by Newton's method.

        With `prior`, the log-odds that another model gives these pairs, the result is a correction to add to that
        model's log-odds. It stays small where the labels are few, and one class alone is enough. `linear` is the weight
        of the linear kernel beside the Gaussian one.
        """
        basis = self.basis(features).astype(np.float64)
        signs, costs = np.where(labels, 1.0, -1.0), np.broadcast_to(costs, len(labels))
        targets = signs - np.asarray(prior) / self.slope
        width = 1 + len(self.centre)
        penalty = np.diag(np.r_[1.0, np.full(width - 1, 1 / linear), np.full(len(self.landmarks), 1e-3)])
        penalty[width:, width:] += self.basis(self.landmarks * self.spread + self.centre)[:, width:]

        def loss(weights: np.ndarray) -> float:
            return weights @ penalty @ weights + costs @ np.maximum(signs * (targets - basis @ weights), 0) ** 2

        weights = np.zeros(len(self.weights))
        for _ in range(MAX_STEPS):
            inside = signs * (targets - basis @ weights) > 0
            weighted = basis[inside] * np.sqrt(costs[inside])[:, None]
            aim = np.linalg.solve(penalty + weighted.T @ weighted, (costs * targets * inside) @ basis)
            before, step = loss(weights), aim - weights
            while (after := loss(weights + step)) > before and np.abs(step).max() > 1e-9:
                step /= 2
            weights = weights + step
            if before - after <= 1e-5 * before:
                break
        return replace(self, weights=weights)

    def calibrate(self, margins: np.ndarray, labels: np.ndarray, costs: np.ndarray | float = 1.0) -> Self:
        """Platt's method. The `margins` are best taken from pairs that the model was not fitted on."""
        matches, others = labels.sum(), (~labels).sum()
        targets = np.where(labels, (matches + 1) / (matches + 2), 1 / (others + 2))
        design, fitted = np.column_stack([margins, np.ones(len(margins))]), np.zeros(2)
        for _ in range(MAX_STEPS):
            probability = sigmoid(design @ fitted)
            curvature = (design.T * costs * probability * (1 - probability)) @ design + 1e-6 * np.eye(2)
            fitted += np.linalg.solve(curvature, (costs * (targets - probability)) @ design)
        return replace(self, slope=float(fitted[0]), offset=float(fitted[1]))

    def to_json(self) -> dict[str, Any]:
        return {field.name: np.round(getattr(self, field.name), 6).tolist() for field in fields(self)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        centre, spread, weights = (np.array(stored[name], float) for name in ("centre", "spread", "weights"))
        landmarks = np.array(stored["landmarks"], float).reshape(-1, len(centre))
        return cls(centre, spread, landmarks, stored["gamma"], weights, stored["slope"], stored["offset"])
