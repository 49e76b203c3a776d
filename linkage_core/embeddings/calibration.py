"""From equation 2's scores, which only rank, to probabilities. The order of a record's candidates stays as it is."""

import json
from importlib.resources import files

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

RUNNERS_UP = 5
PRIOR_SPREAD = 0.5  # how far labels may move a shipped weight, as a standard deviation


def shipped_weights(method: str, crosses_languages: bool) -> np.ndarray:
    """Fitted by benchmarks/embedding_calibration.py."""
    stored = json.loads(files(__package__).joinpath("calibration.json").read_text())
    return np.array(stored[method]["across" if crosses_languages else "within"])


def describe(left: np.ndarray, right: np.ndarray, scores: np.ndarray, deduplicates: bool) -> np.ndarray:
    """Shape (pairs, 4): the score, how far it is behind the record's best, the best's lead over the rest, and 1."""
    records = np.concatenate([left, right]) if deduplicates else left
    values = np.tile(scores, 2) if deduplicates else scores
    order = np.lexsort((-values, records))
    first, last = (np.searchsorted(records[order], records, side) for side in ("left", "right"))
    best = values[order][first]
    # Candidates that were not worth listing scored nothing.
    rest = np.where(first + RUNNERS_UP < last, values[order][np.minimum(first + RUNNERS_UP, last - 1)], 0)
    described = np.column_stack([values, values - best, best - rest, np.ones(len(values))])
    return described.reshape(2, -1, 4).mean(axis=0) if deduplicates else described


def fit_weights(described: np.ndarray, labels: np.ndarray, prior: np.ndarray, spread: float) -> np.ndarray:
    """Logistic regression, drawn towards `prior`, in which a higher score is always better."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, shift = described @ weights, (weights - prior) / spread
        errors = np.logaddexp(0, logits) - labels * logits
        return errors.sum() + shift @ shift / 2, described.T @ (expit(logits) - labels) + shift / spread

    return minimize(loss, prior, jac=True, bounds=[(1, None), (0, None), (0, None), (None, None)]).x


def probabilities(described: np.ndarray, labels: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """`labels` are 1, 0, or -1 for none."""
    known = labels >= 0
    return expit(
        described @ (fit_weights(described[known], labels[known], prior, PRIOR_SPREAD) if known.any() else prior)
    )
