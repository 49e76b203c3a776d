"""Section 3.2: the weights that maximise the L2-regularised likelihood of annotated alignments."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from linkage_core.alignment.features import feature_sums, fire, site_scores
from linkage_core.alignment.kernel import forward_backward, path_indicators
from linkage_core.alignment.matches import NULL, Matches, find_edges
from linkage_core.alignment.model import Crf

SIGMA = 3.0
MAX_ITERATIONS = 1000

Objective = Callable[[np.ndarray], tuple[float, np.ndarray]]


class Examples(NamedTuple):
    """Annotated alignments as the CRF sees them."""

    matches: Matches
    labels: np.ndarray  # (terms,) each term's match, or NULL
    paired: np.ndarray  # (terms,) whether it was annotated with a counterpart, even one that no match offers
    alignment: np.ndarray  # (terms,) which of the alignments it is from

    def marks(self, crf: Crf, alignments: int) -> np.ndarray:
        """(alignments, 2): the terms that `crf` labels as annotated, and all terms."""
        right = (crf.align(self.matches).labels == self.labels) & (self.paired == (self.labels != NULL))
        return np.column_stack(
            [np.bincount(own, minlength=alignments) for own in (self.alignment[right], self.alignment)]
        )


def objective(crf: Crf, matches: Matches, labels: np.ndarray, sigma: float) -> Objective:
    """Equation 4 and its gradient, negated. The penalty is centred on the weights that `crf` already has."""
    edges = find_edges(matches)
    firings = fire(matches, edges, crf.lookup)
    as_one_pair = firings._replace(pair=np.zeros_like(firings.pair))
    observed = feature_sums(as_one_pair, *path_indicators(edges, labels), 1, len(crf.features))[0]
    centre = np.array(crf.weights, float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = site_scores(firings, weights, len(matches.start), len(edges.previous))
        log_z, at_nodes, at_edges = forward_backward(matches, edges, *scores)
        expected = feature_sums(as_one_pair, at_nodes, at_edges, 1, len(crf.features))[0]
        shift = weights - centre
        return log_z - observed @ weights + shift @ shift / (2 * sigma**2), expected - observed + shift / sigma**2

    return loss


def train(
    crf: Crf,
    matches: Matches,
    labels: np.ndarray,
    sigma: float = SIGMA,
    on_iteration: Callable[[], None] = lambda: None,
) -> Crf:
    """Fit by L-BFGS to `labels`: each term's match, or NULL. A trained `crf` is refined rather than forgotten."""
    fitted = minimize(
        objective(crf, matches, labels, sigma),
        np.array(crf.weights, float),
        jac=True,
        method="L-BFGS-B",
        callback=lambda _: on_iteration(),
        options={"maxiter": MAX_ITERATIONS},
    )
    trained_on = {"pairs": len(matches.pair_terms) - 1, "terms": len(labels), "iterations": int(fitted.nit)}
    return replace(crf, weights=fitted.x.round(4).tolist(), trained_on=trained_on)
