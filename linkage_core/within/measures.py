"""What an alignment leaves matched and unmatched in one of its two records."""

import numpy as np
from numba import njit

from linkage_core.alignment.matches import NULL, Matches
from linkage_core.text.similarities import ABBREVIATION, CLOSE_NUMBER, CLOSE_STRING, FULL, PLACES, edit_distance
from linkage_core.text.terms import CODE, NUMBER, Terms, Vocabulary
from linkage_core.within.analysis import Statistics

MEASURES = (
    # Section 3.5's three, each divided by the record's length
    "unmatched",
    "unmatched in a row",
    "unmatched position",
    # The weakness that section 5 admits: terms mapped to a term that another is mapped to
    "crowded",
    # The extension that section 5 proposes: terms weighed by importance
    "weight",
    "matched weight",
    "squared weight",
    "matched squared weight",
    "rarest matched",
    "rarest unmatched in the title",
    "heaviest matched phrase",
    "heaviest unmatched phrase",
    "heaviest unmatched phrase in the title",
    "matched numbers in the title",
    "unmatched numbers in the title",
    "matched codes in the title",
    "nearly matched codes in the title",
    "unmatched codes in the title",
    "matched years",
    "unmatched years",
    "first word matched",
    "title terms",
    "title terms matched",
    "title terms in order",
    "unmatched title words",
)
(
    UNMATCHED, IN_A_ROW, POSITION, CROWDED, WEIGHT, MATCHED_WEIGHT, SQUARED, MATCHED_SQUARED, RAREST_MATCHED,
    RAREST_UNMATCHED, MATCHED_PHRASE, UNMATCHED_PHRASE, UNMATCHED_TITLE_PHRASE, MATCHED_NUMBERS, UNMATCHED_NUMBERS,
    MATCHED_CODES, NEAR_CODES, UNMATCHED_CODES, MATCHED_YEARS, UNMATCHED_YEARS, FIRST_WORD, TITLE_TERMS,
    TITLE_MATCHED, TITLE_IN_ORDER, UNMATCHED_WORDS,
) = range(len(MEASURES))  # fmt: skip
COUNT = len(MEASURES)
FIELD_WEIGHT, FIELD_MATCHED, FIELD_SHARED = range(3)  # `shared` counts a match at the rarity of its commoner word

# How much of a term's weight each likeness accounts for
ABBREVIATED, INITIAL_ALONE, NEAR_NUMBER = 0.75, 0.1, 0.25
TELLING_NUMBER = 0.7  # a number in a title tells records apart even if it is common
YEARS = 1400, 2100
SHORT_CELL = 20  # letters


@njit(cache=True, nogil=True)
def measure(
    matches: Matches,
    labels: np.ndarray,
    records: np.ndarray,
    terms: Terms,
    vocabulary: Vocabulary,
    statistics: Statistics,
    width: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Shapes (MEASURES, pairs) and (3, fields, pairs)."""
    pair_terms, field_ids, _, _, start, end, _, _, similarities = matches
    cell_terms, word, shape, number = terms.cell_terms, terms.word, vocabulary.shape, vocabulary.number
    word_letters = vocabulary.word_letters
    rarity, weights, term_field = statistics.rarity, statistics.weight, statistics.term_field
    measures, by_field = np.empty((COUNT, len(records)), np.float32), np.zeros((3, width, len(records)), np.float32)
    found = np.empty(COUNT, np.float32)
    taken = np.full(4096, -1, np.int32)  # more than a record has terms, so that positions cannot collide
    for pair in range(len(records)):
        first, length = cell_terms[records[pair] * width], pair_terms[pair + 1] - pair_terms[pair]
        phrase, previous, found[:] = 0.0, NULL, 0
        for at in range(length):
            y, label = first + at, labels[pair_terms[pair] + at]
            own, weight, field = word[y], weights[y], term_field[y]
            strength, exact, common = 0.0, False, 0.0
            if label != NULL:
                x = start[label]
                exact = similarities[label, FULL] > 0
                after = labels[pair_terms[pair] + at + 1] if at + 1 < length else NULL
                in_phrase = (previous != NULL and abs(start[previous] - x) == 1) or (
                    after != NULL and abs(start[after] - x) == 1
                )
                shorter = min(
                    word_letters[own + 1] - word_letters[own], word_letters[word[x] + 1] - word_letters[word[x]]
                )
                strength = max(
                    similarities[label, FULL],
                    (ABBREVIATED if in_phrase or shorter > 2 else INITIAL_ALONE) * similarities[label, ABBREVIATION],
                    similarities[label, CLOSE_STRING] ** 2,
                    NEAR_NUMBER * similarities[label, CLOSE_NUMBER],
                )
                common = rarity[own] if exact else strength * min(rarity[own], rarity[word[x]])
                halves = exact and own != word[x] and previous != NULL and start[previous] == x
                if taken[x % 4096] == pair and not halves:
                    found[CROWDED] += weight
                    strength, common = strength * exact, common * exact
                taken[x % 4096] = pair
            goes_on = at > 0 and field_ids[pair_terms[pair] + at - 1] >> 8 == field
            if label == NULL:
                found[UNMATCHED] += 1 / length
                found[IN_A_ROW] += (goes_on and previous == NULL) / length
                found[POSITION] += (1 - at / length) / length
                phrase = weight + (phrase if goes_on and previous == NULL else 0)
                found[UNMATCHED_PHRASE] = max(found[UNMATCHED_PHRASE], phrase)
                if field == 0:
                    found[UNMATCHED_WORDS] += shape[own] != NUMBER
                    found[UNMATCHED_TITLE_PHRASE] = max(found[UNMATCHED_TITLE_PHRASE], phrase)
                    found[RAREST_UNMATCHED] = max(found[RAREST_UNMATCHED], rarity[own])
            else:
                in_order = goes_on and previous != NULL and start[previous] <= start[label] <= end[previous]
                found[TITLE_IN_ORDER] += strength * (field == 0 and in_order)
                phrase = weight * strength + (phrase if in_order else 0)
                found[MATCHED_PHRASE] = max(found[MATCHED_PHRASE], phrase)
                found[RAREST_MATCHED] = max(found[RAREST_MATCHED], common)
            found[WEIGHT] += weight
            found[MATCHED_WEIGHT] += weight * strength
            found[SQUARED] += weight**2
            found[MATCHED_SQUARED] += weight**2 * strength
            by_field[FIELD_WEIGHT, field, pair] += weight
            by_field[FIELD_MATCHED, field, pair] += weight * strength
            by_field[FIELD_SHARED, field, pair] += weight * common / rarity[own]
            found[TITLE_TERMS] += field == 0
            found[TITLE_MATCHED] += strength * (field == 0)
            if at == 0:
                found[FIRST_WORD] = strength
            if YEARS[0] <= number[own] <= YEARS[1] and number[own] == int(number[own]):
                found[MATCHED_YEARS if exact else UNMATCHED_YEARS] = 1
            if field == 0 and shape[own] == NUMBER:
                same = exact or (label != NULL and similarities[label, ABBREVIATION] > 0)
                found[MATCHED_NUMBERS if same else UNMATCHED_NUMBERS] += rarity[own]
            elif field == 0 and shape[own] == CODE:
                near = label != NULL and similarities[label, ABBREVIATION] > 0
                kind = MATCHED_CODES if exact else NEAR_CODES if near else UNMATCHED_CODES
                found[kind] = max(found[kind], rarity[own])
            previous = label
        for kind in range(COUNT):
            measures[kind, pair] = found[kind]
    return measures, by_field


@njit(cache=True, nogil=True)
def replacements(
    matches: Matches,
    labels: np.ndarray,
    ys: np.ndarray,
    xs: np.ndarray,
    terms: Terms,
    vocabulary: Vocabulary,
    statistics: Statistics,
    width: int,
) -> np.ndarray:
    """How telling the words of a title are that the other title has other words in place of.

    A duplicate adds or omits words. Two sheets of one series have the same words around a different place or number.
    """
    pair_terms, start, end, similarities = matches.pair_terms, matches.start, matches.end, matches.similarities
    cell_terms, word, shape, rarity = terms.cell_terms, terms.word, vocabulary.shape, statistics.rarity
    found = np.zeros(len(ys), np.float32)
    for pair in range(len(ys)):
        first, length = cell_terms[ys[pair] * width], cell_terms[ys[pair] * width + 1] - cell_terms[ys[pair] * width]
        x_first, x_last = cell_terms[xs[pair] * width], cell_terms[xs[pair] * width + 1]
        after, run, telling = x_first, 0, 0.0
        for at in range(length + 1):
            label = labels[pair_terms[pair] + at] if at < length else NULL
            if at < length:
                own = word[first + at]
                if label == NULL or (shape[own] == NUMBER and not similarities[label, FULL : ABBREVIATION + 1].any()):
                    run, telling = run + 1, max(telling, rarity[own], TELLING_NUMBER * (shape[own] == NUMBER))
                    continue
            before = x_last if label == NULL else start[label]
            if run < length and before <= x_last and 0 < before - after <= 2 * run + 2:
                found[pair] = max(found[pair], telling)
            after, run, telling = x_last if label == NULL else end[label], 0, 0.0
    return found


@njit(cache=True, nogil=True)
def spelling_likeness(
    terms: Terms, vocabulary: Vocabulary, value: np.ndarray, ours: np.ndarray, theirs: np.ndarray
) -> np.ndarray:
    """1 less the normalised edit distance of pairs of cells, or 0 where one is empty or long."""
    cell_terms, word, word_letters, letters = terms.cell_terms, terms.word, vocabulary.word_letters, vocabulary.letters
    both, places = np.empty(2 * SHORT_CELL, np.uint32), np.zeros(PLACES, np.uint64)
    found, lengths = np.zeros(len(ours), np.float32), np.zeros(2, np.int64)
    latest = np.zeros(64, np.int64)  # a record's candidates repeat their values
    for pair in range(len(ours)):
        slot = value[theirs[pair]] % len(latest)
        earlier, latest[slot] = latest[slot], pair
        if earlier < pair and ours[earlier] == ours[pair] and value[theirs[earlier]] == value[theirs[pair]]:
            found[pair] = found[earlier]
            continue
        for side in range(2):
            cell, length = theirs[pair] if side else ours[pair], 0
            for term in range(cell_terms[cell], cell_terms[cell + 1]):
                first, last = word_letters[word[term]], word_letters[word[term] + 1]
                length += last - first
                if length > SHORT_CELL:
                    break
                for at in range(first, last):
                    both[side * SHORT_CELL + length - last + at] = letters[at]
            lengths[side] = length
        longer = max(lengths[0], lengths[1])
        if min(lengths[0], lengths[1]) > 0 and longer <= SHORT_CELL:
            found[pair] = 1 - edit_distance(both, 0, lengths[0], SHORT_CELL, lengths[1], places) / longer
    return found
