"""What an alignment leaves matched and unmatched in one of its two records."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit

from linkage_core.alignment.features import GENERAL, Feature
from linkage_core.alignment.matches import NULL, Matches
from linkage_core.text.similarities import ABBREVIATION, CLOSE_NUMBER, CLOSE_STRING, FULL, SIMILARITIES
from linkage_core.text.terms import CODE, NUMBER, Terms, Vocabulary
from linkage_core.within.aligner import Aligner, Direction
from linkage_core.within.statistics import Statistics

CRF_SUMS = (*SIMILARITIES, "in order", "reversed", "in the same field")  # equations 9 and 10, whatever the model
MEASURES = (
    # Section 3.5's three, each divided by the record's length
    "unmatched",
    "unmatched in a row",
    "unmatched position",
    # The weakness that section 5 admits: terms mapped to a term that another is mapped to
    "crowded",
    # The extension that section 5 proposes: terms weighed by importance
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
    *CRF_SUMS,
    "share",
    "squared share",
    "title share",
    "title term share",
    "title in order",
    "whole title",
    "replaced",
    "replaced and little else",
    "phrase share",
    "unmatched title weight",
    "unmatched weight",
)
MEASURED = np.dtype([(name, np.float32) for name in MEASURES])
WEIGHED = np.dtype([(name, np.float32) for name in ("weight", "matched", "shared")])
POSITIONS = 4096  # more than a record has terms
TINY = np.float32(1e-6)

# How much of a term's weight each likeness accounts for
ABBREVIATED, INITIAL_ALONE, NEAR_NUMBER = 0.75, 0.1, 0.25
TELLING_NUMBER = 0.7  # a number in a title tells records apart even if it is common
YEARS = 1400, 2100


class Measures(NamedTuple):
    pairs: np.ndarray  # (pairs,) of MEASURED
    fields: np.ndarray  # (pairs, fields) of WEIGHED; `shared` counts a match at the rarity of its commoner word
    renumbered: np.ndarray  # (pairs,) all that the title leaves unmatched is a number


def measured(aligner: Aligner, direction: Direction) -> Measures:
    _, records, others, matches, alignment = direction
    pairs, width = len(records), len(aligner.fields)
    found = Measures(np.zeros(pairs, MEASURED), np.zeros((pairs, width), WEIGHED), np.zeros(pairs, bool))
    found.pairs["replaced"] = _replacements(matches, alignment.labels, records, others, *aligner.analysis[:3], width)
    _measure(matches, alignment.labels, records, *aligner.analysis[:3], found, np.full(POSITIONS, -1, np.int32))
    sums = alignment.features(np.array([_sum_of(feature) for feature in aligner.crf.features]))[:, : len(CRF_SUMS)]
    first = MEASURES.index(CRF_SUMS[0])
    found.pairs.view((np.float32, len(MEASURES)))[:, first : first + sums.shape[1]] = sums
    return found


@cache
def _sum_of(feature: Feature) -> int:
    """Its place among CRF_SUMS, or the place after them."""
    field_type, similarity, previous, difference = feature
    if field_type == GENERAL:
        return CRF_SUMS.index(similarity if previous is None else "reversed" if difference < 0 else "in order")
    return CRF_SUMS.index("in the same field") if previous is None else len(CRF_SUMS)


@njit(cache=True, nogil=True, error_model="numpy", _nrt=False)  # type: ignore[call-overload]
def _measure(
    matches: Matches,
    labels: np.ndarray,
    ys: np.ndarray,
    terms: Terms,
    vocabulary: Vocabulary,
    statistics: Statistics,
    measures: Measures,
    taken: np.ndarray,
) -> None:
    """`taken` is room for the last pair that had a term mapped to each position."""
    pair_terms, field_ids, _, _, start, end, _, _, similarities = matches
    cell_terms, word, shape, number = terms.cell_terms, terms.word, vocabulary.shape, vocabulary.number
    word_letters = vocabulary.word_letters
    rarity, weights, term_field = statistics.rarity, statistics.weight, statistics.term_field
    (pairs, fields, renumbered), width = measures, measures.fields.shape[1]
    for pair in range(len(ys)):
        found, first, length = pairs[pair], cell_terms[ys[pair] * width], pair_terms[pair + 1] - pair_terms[pair]
        total = matched = squared = matched_squared = phrase = crowded = 0.0
        title_terms = title_matched = title_in_order = title_words_unmatched = 0.0
        previous = NULL
        for at in range(length):
            y, label = np.uint32(first + at), labels[pair_terms[pair] + at]
            own, weight, field = np.uint32(word[y]), weights[y], term_field[y]
            goes_on = at > 0 and field_ids[pair_terms[pair] + at - 1] >> 8 == field
            strength, exact, near = 0.0, False, False
            if label == NULL:
                in_a_row = goes_on and previous == NULL
                phrase = weight + phrase * in_a_row
                found["unmatched"] += 1 / length
                found["unmatched in a row"] += in_a_row / length
                found["unmatched position"] += (1 - at / length) / length
                found["heaviest unmatched phrase"] = max(found["heaviest unmatched phrase"], phrase)
                if field == 0:
                    title_words_unmatched += shape[own] != NUMBER
                    found["heaviest unmatched phrase in the title"] = found["heaviest unmatched phrase"]
                    found["rarest unmatched in the title"] = max(found["rarest unmatched in the title"], rarity[own])
            else:
                x, like = start[label], np.uint32(label)
                other, exact, near = word[x], similarities[like, FULL] > 0, similarities[like, ABBREVIATION] > 0
                strength, common = 1.0, rarity[own]
                if not exact:
                    after = labels[pair_terms[pair] + at + 1] if at + 1 < length else NULL
                    in_phrase = (previous != NULL and abs(start[previous] - x) == 1) or (
                        after != NULL and abs(start[after] - x) == 1
                    )
                    shorter = min(
                        word_letters[own + 1] - word_letters[own], word_letters[other + 1] - word_letters[other]
                    )
                    strength = max(
                        (ABBREVIATED if in_phrase or shorter > 2 else INITIAL_ALONE) * near,
                        similarities[like, CLOSE_STRING] ** 2,
                        NEAR_NUMBER * similarities[like, CLOSE_NUMBER],
                    )
                    common = strength * min(common, rarity[other])
                halves = own != other and exact and previous != NULL and start[previous] == x
                if taken[x & (POSITIONS - 1)] == pair and not halves:
                    crowded, strength, common = crowded + weight, strength * exact, common * exact
                taken[x & (POSITIONS - 1)] = pair
                in_order = goes_on and previous != NULL and start[previous] <= x <= end[previous]
                title_in_order += strength * (field == 0 and in_order)
                phrase = weight * strength + phrase * in_order
                found["heaviest matched phrase"] = max(found["heaviest matched phrase"], phrase)
                found["rarest matched"] = max(found["rarest matched"], common)
                matched, matched_squared = matched + weight * strength, matched_squared + weight**2 * strength
                fields[pair, field]["matched"] += weight * strength
                fields[pair, field]["shared"] += weight * common / rarity[own]
            total, squared = total + weight, squared + weight**2
            fields[pair, field]["weight"] += weight
            if at == 0:
                found["first word matched"] = strength
            if YEARS[0] <= number[own] <= YEARS[1] and number[own] == int(number[own]):
                found["matched years"] = max(found["matched years"], exact)
                found["unmatched years"] = max(found["unmatched years"], not exact)
            if field == 0:
                title_terms, title_matched = title_terms + 1, title_matched + strength
                _note_number_or_code(found, shape[own], rarity[own], exact, near)
            previous = label

        title = fields[pair, 0]
        renumbered[pair] = not title_words_unmatched and found["unmatched numbers in the title"] > 0
        found["share"], found["squared share"] = ratio(matched, total), ratio(matched_squared, squared)
        found["phrase share"] = ratio(found["heaviest matched phrase"], total)
        found["title share"] = ratio(title["matched"], title["weight"])
        found["whole title"] = found["title share"] ** 4
        found["title term share"] = ratio(title_matched, title_terms)
        found["title in order"] = ratio(title_in_order + min(title_matched, 1), title_terms)
        found["replaced and little else"] = found["replaced"] * found["title in order"]
        found["crowded"], found["unmatched weight"] = damped(crowded), damped(total - matched)
        found["unmatched title weight"] = damped(title["weight"] - title["matched"])
        found["heaviest matched phrase"] = damped(found["heaviest matched phrase"])
        found["heaviest unmatched phrase"] = damped(found["heaviest unmatched phrase"])
        found["heaviest unmatched phrase in the title"] = damped(found["heaviest unmatched phrase in the title"])
        found["matched numbers in the title"] = damped(found["matched numbers in the title"])
        found["unmatched numbers in the title"] = damped(found["unmatched numbers in the title"])


@njit(cache=True, nogil=True, inline="always")
def _note_number_or_code(found: np.ndarray, shape: int, rarity: float, exact: bool, near: bool) -> None:
    """Of a title. It is `near` when it is the other's core, or the other way round."""
    if shape == NUMBER and (exact or near):
        found["matched numbers in the title"] += rarity
    elif shape == NUMBER:
        found["unmatched numbers in the title"] += rarity
    elif shape == CODE and exact:
        found["matched codes in the title"] = max(found["matched codes in the title"], rarity)
    elif shape == CODE and near:
        found["nearly matched codes in the title"] = max(found["nearly matched codes in the title"], rarity)
    elif shape == CODE:
        found["unmatched codes in the title"] = max(found["unmatched codes in the title"], rarity)


@njit(cache=True, nogil=True, error_model="numpy")
def ratio(part: float, whole: float) -> np.float32:
    return np.float32(part) / max(np.float32(whole), TINY)


@njit(cache=True, nogil=True)
def damped(amount: float) -> np.float32:
    """For a sum that has no bound."""
    return np.log(np.float32(1 + amount)) if amount else np.float32(0)


@njit(cache=True, nogil=True)
def _replacements(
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
