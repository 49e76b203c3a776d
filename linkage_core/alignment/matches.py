"""The CRF's input: for each term of record Y, the spans of record X that could be its label.

Every feature function is a product of similarities (equations 7 and 8), so a label that is similar in no way scores
exactly like the null label. Such labels are only counted, never listed, and a plain term is a span of length one.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

NULL = -1  # the label of a term that has no counterpart
DIFFERENCES = (1, -1, 0)  # a span starts where the previous one ends, ends where it starts, or is the same span


class Matches(NamedTuple):
    """A batch of record pairs. Each term's matches are distinct spans, sorted by `start`."""

    pair_terms: np.ndarray  # (pairs + 1,) where each pair's terms start
    term_field: np.ndarray  # (terms,) the field id in Y
    term_nulls: np.ndarray  # (terms,) how many labels are not listed, the null label included
    term_matches: np.ndarray  # (terms + 1,) where each term's matches start
    start: np.ndarray  # (matches,) the span in X
    end: np.ndarray  # (matches,)
    field: np.ndarray  # (matches,) the field id in X
    field_type: np.ndarray  # (matches,) the type that both sides share, among the model's; 0 for none
    similarities: np.ndarray  # (matches, the model's similarities)


class Edges(NamedTuple):
    """The pairs of labels of consecutive terms for which an edge feature can be non-zero."""

    match_edges: np.ndarray  # (matches + 1,) where the edges into each match start
    previous: np.ndarray  # (edges,) the match of the term before
    difference: np.ndarray  # (edges,) a position in DIFFERENCES


@njit(cache=True, nogil=True)
def find_edges(matches: Matches) -> Edges:
    pair_terms, term_field, _, term_matches, start, end, field, _, _ = matches
    match_edges = np.zeros(len(start) + 1, np.int32)
    previous, difference = np.empty(0, np.int32), np.empty(0, np.int8)
    for filling in (False, True):
        count = 0
        for pair in range(len(pair_terms) - 1):
            for term in range(pair_terms[pair], pair_terms[pair + 1]):
                joined = term > pair_terms[pair] and term_field[term] == term_field[term - 1]
                last = term_matches[term]
                first = term_matches[term - 1] if joined else last
                longest = 0
                for before in range(first, last):
                    longest = max(longest, end[before] - start[before])
                for match in range(last, term_matches[term + 1]):
                    while first < last and start[first] + longest < start[match]:
                        first += 1
                    for before in range(first, last):
                        if start[before] > end[match]:
                            break
                        if end[before] == start[match]:
                            kind = 0
                        elif start[before] == end[match]:
                            kind = 1
                        elif start[before] == start[match] and end[before] == end[match]:
                            kind = 2
                        else:
                            continue
                        if field[before] == field[match]:
                            if filling:
                                previous[count], difference[count] = before, kind
                            count += 1
                    match_edges[match + 1] = count
        if not filling:
            previous, difference = np.empty(count, np.int32), np.empty(count, np.int8)
    return Edges(match_edges, previous, difference)
