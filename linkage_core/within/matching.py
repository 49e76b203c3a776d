"""The CRF's input within one language. Each pair's terms are compared once, and then labelled in both directions."""

from typing import NamedTuple

import numpy as np
from numba import njit

from linkage_core.alignment.matches import Matches
from linkage_core.text.bits import count_bits
from linkage_core.text.similarities import (
    PLACES,
    SIMILARITIES,
    abbreviates,
    allowed_edits,
    close_numbers,
    edit_distance,
)
from linkage_core.text.terms import NUMBER, Terms, Vocabulary

KINDS = len(SIMILARITIES)
REMEMBERED = 512  # words whose likenesses to one left record are kept
TAKES_OTHER_TYPE = -1  # the field type of a string record's terms


class Likenesses(NamedTuple):
    """Each span of a pair's left record that is like a span of its right one."""

    pair_likenesses: np.ndarray  # (pairs + 1,)
    spans: np.ndarray  # (likenesses, 4) the start and end among all terms on the left, then on the right
    similarities: np.ndarray  # (likenesses, KINDS)


@njit(cache=True, nogil=True)
def compare(terms: Terms, vocabulary: Vocabulary, width: int, left: np.ndarray, right: np.ndarray) -> Likenesses:
    """Quickest when pairs with the same left record are together, since its candidates share many words."""
    first_terms, first_joins = terms.cell_terms[::width], terms.cell_joins[::width]
    most = 0
    for pair in range(len(left)):
        a, b = left[pair], right[pair]
        ours = first_terms[a + 1] - first_terms[a] + first_joins[a + 1] - first_joins[a]
        most += ours * (first_terms[b + 1] - first_terms[b] + first_joins[b + 1] - first_joins[b])
    found = Likenesses(
        np.zeros(len(left) + 1, np.int32), np.empty((most, 4), np.int32), np.empty((most, KINDS), np.float32)
    )
    room = np.full((REMEMBERED, 4), -1, np.int32), np.zeros(PLACES, np.uint64)
    count = _compare(terms, vocabulary, first_terms, first_joins, left, right, found, room)
    return Likenesses(found.pair_likenesses, found.spans[:count], found.similarities[:count])


@njit(cache=True, nogil=True, _nrt=False)  # type: ignore[call-overload]
def _compare(
    terms: Terms,
    vocabulary: Vocabulary,
    first_terms: np.ndarray,
    first_joins: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    found: Likenesses,
    room: tuple[np.ndarray, np.ndarray],
) -> int:
    """It allocates nothing, so Numba need not count references, which would take longer than comparing."""
    word, joins = terms.word, terms.joins
    word_letters, letters, shape, number, letter_set = vocabulary
    pair_likenesses, spans, similarities = found
    known, places = room  # a row of `known`: a left record, a word, and where their likenesses start and end
    count = 0
    for pair in range(len(left)):
        a, b = left[pair], right[pair]
        for y in range(first_terms[b], first_terms[b + 1]):
            v = np.uint32(word[y])
            slot = v & (REMEMBERED - 1)
            if known[slot, 0] == a and known[slot, 1] == v:
                for at in range(known[slot, 2], known[slot, 3]):
                    _set(spans, count, spans[at, 0], spans[at, 1], y, y + 1)
                    for kind in range(KINDS):
                        similarities[count, kind] = similarities[at, kind]
                    count += 1
                continue
            first, v_length, v_set = count, word_letters[v + 1] - word_letters[v], letter_set[v]
            v_is_number = shape[v] == NUMBER
            for x in range(first_terms[a], first_terms[a + 1]):
                u = np.uint32(word[x])
                # Without a branch, since few pass: alike words share most of their letters, or all of one's.
                differing, both = count_bits(letter_set[u] ^ v_set), letter_set[u] & v_set
                near = differing <= 2 * allowed_edits(max(word_letters[u + 1] - word_letters[u], v_length))
                if not (near | (both == v_set) | (both == letter_set[u]) | (v_is_number & (shape[u] == NUMBER))):
                    continue
                full = u == v or number[u] == number[v]
                abbreviation, close_string, close_number = False, 0.0, False
                if not full:
                    short, long = (u, v) if word_letters[u + 1] - word_letters[u] <= v_length else (v, u)
                    s, s_length = word_letters[short], word_letters[short + 1] - word_letters[short]
                    t, t_length = word_letters[long], word_letters[long + 1] - word_letters[long]
                    numbers = shape[u] == NUMBER and shape[v] == NUMBER
                    close_number = numbers and close_numbers(number[u], number[v])
                    if not letter_set[short] & ~letter_set[long] and s_length < t_length:
                        abbreviation = abbreviates(letters, s, s_length, shape[short], t, t_length, shape[long])
                    edits = allowed_edits(t_length - numbers)
                    if edits and t_length - s_length <= edits and differing <= 2 * edits:
                        distance = edit_distance(letters, s, s_length, t, t_length, places)
                        close_string = (1 - distance / t_length) * (distance <= edits)
                if full or abbreviation or close_string or close_number:
                    _set(spans, count, x, x + 1, y, y + 1)
                    _set(similarities, count, full, abbreviation, close_string, close_number)
                    count += 1
            _set(known, slot, a, v, first, count)
        for apart, whole, side in ((a, b, 0), (b, a, 2)):
            for join in range(first_joins[apart], first_joins[apart + 1]):
                for term in range(first_terms[whole], first_terms[whole + 1]):
                    if word[term] == joins[join, 2]:
                        spans[count, side], spans[count, side + 1] = joins[join, 0], joins[join, 0] + joins[join, 1]
                        spans[count, 2 - side], spans[count, 3 - side] = term, term + 1
                        _set(similarities, count, 1, 0, 0, 0)
                        count += 1
        pair_likenesses[pair + 1] = count
    return count


@njit(cache=True, nogil=True, _nrt=False)  # type: ignore[call-overload]
def _set(table: np.ndarray, row: int, a: float, b: float, c: float, d: float) -> None:
    table[row, 0], table[row, 1], table[row, 2], table[row, 3] = a, b, c, d


@njit(cache=True, nogil=True)
def matches(
    likenesses: Likenesses,
    side: int,
    terms: Terms,
    term_field: np.ndarray,
    types: np.ndarray,
    ys: np.ndarray,
    xs: np.ndarray,
) -> Matches:
    """Label the records `ys`, which are the left ones if `side` is 0. Spans are positions among all terms.

    `types`, of shape (2, fields), is the model's number for each field's type on the left and on the right.
    """
    pair_likenesses, spans, like = likenesses
    first_terms, person = terms.cell_terms[:: types.shape[1]], terms.person
    own, other = 2 * side, 2 - 2 * side
    pair_terms = np.zeros(len(ys) + 1, np.int32)
    pair_terms[1:] = np.cumsum(first_terms[ys + 1] - first_terms[ys])
    field_ids, nulls = np.empty(pair_terms[-1], np.int32), np.empty(pair_terms[-1], np.int32)
    term_matches = np.zeros(pair_terms[-1] + 1, np.int32)
    most = (spans[:, own + 1] - spans[:, own]).sum()
    start, end, field = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most, np.int32)
    field_type, similarities = np.empty(most, np.int32), np.zeros((most, KINDS), np.float32)
    # Each term's likenesses, as a list linked in the order of their spans.
    head, following, which = np.full(pair_terms[-1], -1, np.int32), np.empty(most, np.int32), np.empty(most, np.int32)
    count = linked = 0
    for pair in range(len(ys)):
        shift = pair_terms[pair] - first_terms[ys[pair]]
        for at in range(pair_likenesses[pair + 1] - 1, pair_likenesses[pair] - 1, -1):
            for y in range(spans[at, own], spans[at, own + 1]):
                before, after = -1, head[y + shift]
                while after >= 0 and (spans[which[after], other], spans[which[after], other + 1]) < (
                    spans[at, other],
                    spans[at, other + 1],
                ):
                    before, after = after, following[after]
                which[linked], following[linked] = at, after
                if before < 0:
                    head[y + shift] = linked
                else:
                    following[before] = linked
                linked += 1
        for y in range(first_terms[ys[pair]], first_terms[ys[pair] + 1]):
            term, link = y + shift, head[y + shift]
            field_ids[term] = term_field[y] << 8 | person[y]
            nulls[term] = 1 + first_terms[xs[pair] + 1] - first_terms[xs[pair]]
            while link >= 0:
                x, x_end = spans[which[link], other], spans[which[link], other + 1]
                if count == term_matches[term] or (start[count - 1], end[count - 1]) != (x, x_end):
                    start[count], end[count], field[count] = x, x_end, term_field[x] << 8 | person[x]
                    y_type, x_type = types[side, term_field[y]], types[1 - side, term_field[x]]
                    agree = term_field[y] == term_field[x] or min(y_type, x_type) == TAKES_OTHER_TYPE
                    field_type[count] = max(y_type, x_type, 0) if agree else 0
                    nulls[term] -= x_end == x + 1
                    count += 1
                for kind in range(KINDS):
                    similarities[count - 1, kind] = max(similarities[count - 1, kind], like[which[link], kind])
                link = following[link]
            term_matches[term + 1] = count
    kept = start[:count], end[:count], field[:count], field_type[:count], similarities[:count]
    return Matches(pair_terms, field_ids, nulls, term_matches, *kept)
