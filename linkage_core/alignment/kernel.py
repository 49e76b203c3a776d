"""Viterbi and forward-backward, for one language and for two.

Both take a score for each match and each edge. Any other pair of consecutive labels scores 0, so a term costs time in
proportion to its matches and a record pair O(|X|·|Y|).
"""

import numpy as np
from numba import njit

from linkage_core.alignment.matches import NULL, Edges, Matches


@njit(cache=True, nogil=True)
def viterbi(matches: Matches, edges: Edges, node_scores: np.ndarray, edge_scores: np.ndarray) -> np.ndarray:
    """Equations 5 and 6: each term's best match, or NULL; shape (terms,). Ties go to NULL, then to the first span."""
    pair_terms, term_matches = matches.pair_terms, matches.term_matches
    match_edges, previous, _ = edges
    score = np.empty(len(node_scores))
    came_from = np.empty(len(node_scores), np.int32)
    labels = np.empty(len(term_matches) - 1, np.int32)
    for pair in range(len(pair_terms) - 1):
        best, best_score, null_score = NULL, 0.0, 0.0
        for term in range(pair_terms[pair], pair_terms[pair + 1]):
            next_best, next_score = NULL, best_score
            for match in range(term_matches[term], term_matches[term + 1]):
                first, last = match_edges[match], match_edges[match + 1]
                source, source_score = best, best_score
                for edge in range(first, last):
                    if previous[edge] == best and edge_scores[edge] < 0:
                        # The best label cannot be left free of charge, so find the best one that has no edge here.
                        source, source_score = NULL, null_score
                        for before in range(term_matches[term - 1], term_matches[term]):
                            if score[before] > source_score and before not in previous[first:last]:
                                source, source_score = before, score[before]
                for edge in range(first, last):
                    if score[previous[edge]] + edge_scores[edge] > source_score:
                        source, source_score = previous[edge], score[previous[edge]] + edge_scores[edge]
                score[match], came_from[match] = source_score + node_scores[match], source
                if score[match] > next_score:
                    next_best, next_score = match, score[match]
            labels[term] = best  # where the null label came from, until the trace below overwrites it
            best, best_score, null_score = next_best, next_score, best_score
        for term in range(pair_terms[pair + 1] - 1, pair_terms[pair] - 1, -1):
            labels[term], best = best, labels[term] if best == NULL else came_from[best]
    return labels


@njit(cache=True, nogil=True)
def forward_backward(
    matches: Matches, edges: Edges, node_scores: np.ndarray, edge_scores: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """The sum over pairs of log Z, and the marginal probability of each match and each edge."""
    pair_terms, term_nulls, term_matches = matches.pair_terms, matches.term_nulls, matches.term_matches
    match_edges, previous, _ = edges
    node, extra = np.exp(node_scores), np.expm1(edge_scores)  # `extra` is what an edge adds to a free transition
    forward, backward = np.empty(len(node)), np.zeros(len(node))
    scale = np.empty(len(term_nulls))  # makes each term's forward values, with its null labels', sum to 1
    edge_marginals = np.empty(len(extra))
    for pair in range(len(pair_terms) - 1):
        for term in range(pair_terms[pair], pair_terms[pair + 1]):
            total = float(term_nulls[term])
            for match in range(term_matches[term], term_matches[term + 1]):
                arriving = 1.0
                for edge in range(match_edges[match], match_edges[match + 1]):
                    arriving += forward[previous[edge]] * extra[edge]
                forward[match] = node[match] * max(arriving, 0.0)
                total += forward[match]
            scale[term] = total
            for match in range(term_matches[term], term_matches[term + 1]):
                forward[match] /= total
        free = 1.0  # the backward value of a label with no edge to the next term
        for term in range(pair_terms[pair + 1] - 1, pair_terms[pair] - 1, -1):
            total = term_nulls[term] * free / scale[term]
            for match in range(term_matches[term], term_matches[term + 1]):
                backward[match] += free
                leaving = node[match] * backward[match] / scale[term]
                total += leaving
                for edge in range(match_edges[match], match_edges[match + 1]):
                    backward[previous[edge]] += extra[edge] * leaving
                    edge_marginals[edge] = forward[previous[edge]] * (extra[edge] + 1) * leaving
            free = total
    return np.log(scale).sum(), forward * backward, edge_marginals


@njit(cache=True, nogil=True)
def path_indicators(edges: Edges, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """1 for each match and each edge that a labelling uses: its marginals, were it the only one."""
    match_edges, previous, _ = edges
    nodes, used = np.zeros(len(match_edges) - 1), np.zeros(len(previous))
    for term, match in enumerate(labels):
        if match != NULL:
            nodes[match] = 1
            for edge in range(match_edges[match], match_edges[match + 1]):
                used[edge] = previous[edge] == labels[term - 1]
    return nodes, used
