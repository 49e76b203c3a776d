"""The feature functions of equations 7 and 8: their scores on the way into the kernel, their sums on the way out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from linkage_core.alignment.matches import DIFFERENCES, Edges, Matches

GENERAL = "general"  # the wild card: a feature of this type fires whatever the fields' types


class Feature(NamedTuple):
    """A row of the paper's Tables 2 and 3. With `previous`, the similarity of the term before, it is an edge."""

    field_type: str
    similarity: str
    previous: str | None = None
    difference: int = 1


class Lookup(NamedTuple):
    """The position of the feature for each combination; -1 where the model has none. Field type 0 is GENERAL."""

    nodes: np.ndarray  # (field types, similarities)
    edges: np.ndarray  # (field types, differences, similarities, previous similarities)


def lookup(features: Sequence[Feature], field_types: Sequence[str], similarities: Sequence[str]) -> Lookup:
    types, kinds = len(field_types), len(similarities)
    found = Lookup(
        np.full((types, kinds), -1, np.int32), np.full((types, len(DIFFERENCES), kinds, kinds), -1, np.int32)
    )
    for at, feature in enumerate(features):
        field_type, similarity = field_types.index(feature.field_type), similarities.index(feature.similarity)
        if feature.previous is None:
            found.nodes[field_type, similarity] = at
        else:
            difference = DIFFERENCES.index(feature.difference)
            found.edges[field_type, difference, similarity, similarities.index(feature.previous)] = at
    return found


class Firings(NamedTuple):
    """Every non-zero value of a feature function. A `site` is a match, or the number of matches plus an edge."""

    pair: np.ndarray
    site: np.ndarray
    feature: np.ndarray
    value: np.ndarray


@njit(cache=True, nogil=True)
def fire(matches: Matches, edges: Edges, lookup: Lookup) -> Firings:
    pair_terms, term_matches = matches.pair_terms, matches.term_matches
    field_type, similarities = matches.field_type, matches.similarities
    match_edges, previous, difference = edges
    node_features, edge_features = lookup
    kinds = similarities.shape[1]
    similar = np.zeros(len(field_type), np.int32)
    for match in range(len(field_type)):
        for kind in range(kinds):
            similar[match] += similarities[match, kind] != 0
    most = 0
    for match in range(len(field_type)):
        most += 2 * similar[match]
        for edge in range(match_edges[match], match_edges[match + 1]):
            most += 2 * similar[match] * similar[previous[edge]]
    pairs, sites, features = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most, np.int32)
    values = np.empty(most)
    count = 0
    for pair in range(len(pair_terms) - 1):
        first = count
        for match in range(term_matches[pair_terms[pair]], term_matches[pair_terms[pair + 1]]):
            for kind in range(kinds):
                value = similarities[match, kind]
                if value == 0:
                    continue
                for typed in range(2 if field_type[match] else 1):
                    shared = typed * field_type[match]
                    if node_features[shared, kind] >= 0:
                        sites[count], features[count], values[count] = match, node_features[shared, kind], value
                        count += 1
                    for edge in range(match_edges[match], match_edges[match + 1]):
                        before = previous[edge]
                        if typed and field_type[before] != shared:
                            continue
                        for kind_before in range(kinds):
                            feature = edge_features[shared, difference[edge], kind, kind_before]
                            if feature >= 0 and similarities[before, kind_before] != 0:
                                sites[count], features[count] = len(field_type) + edge, feature
                                values[count] = value * similarities[before, kind_before]
                                count += 1
        pairs[first:count] = pair
    return Firings(pairs[:count], sites[:count], features[:count], values[:count])


@njit(cache=True, nogil=True)
def site_scores(firings: Firings, weights: np.ndarray, matches: int, edges: int) -> tuple[np.ndarray, np.ndarray]:
    """The weighted sum of the features at each match and at each edge."""
    _, site, feature, value = firings
    scores = np.zeros(matches + edges)
    for at in range(len(site)):
        scores[site[at]] += weights[feature[at]] * value[at]
    return scores[:matches], scores[matches:]


@njit(cache=True, nogil=True)
def feature_sums(firings: Firings, nodes: np.ndarray, edges: np.ndarray, pairs: int, features: int) -> np.ndarray:
    """Each feature summed over each pair, its sites weighted by `nodes` and `edges`; shape (pairs, features)."""
    pair, site, feature, value = firings
    sums = np.zeros((pairs, features))
    for at in range(len(site)):
        mass = nodes[site[at]] if site[at] < len(nodes) else edges[site[at] - len(nodes)]
        sums[pair[at], feature[at]] += mass * value[at]
    return sums
