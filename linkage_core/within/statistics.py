"""How rare each word and each cell's value is."""

from typing import NamedTuple

import numpy as np
from numba import njit

from linkage_core.text.interning import MULTIPLIER, extended, intern, numbered_after
from linkage_core.text.terms import NUMBER, Terms, Vocabulary


class Statistics(NamedTuple):
    """Rarity is idf over that of a word that one record alone has, so it means the same in tables of any size."""

    rarity: np.ndarray  # (words,)
    weight: np.ndarray  # (terms,) rarity, shared among a word's repeats in its record, less in prose
    term_field: np.ndarray  # (terms,)
    value: np.ndarray  # (cells,) equal for cells with equal terms
    value_hashes: np.ndarray  # (values,)
    value_rarity: np.ndarray  # (values,)
    importance: np.ndarray  # (fields,)
    extent: np.ndarray  # (cells, 2) a date's first and last year, a quantity twice, or NaN
    untitled: np.ndarray  # (records,) the title says nothing, or is missing from a work with little else


def collect(
    terms: Terms,
    vocabulary: Vocabulary,
    importance: np.ndarray,
    extent: np.ndarray,
    untitled: np.ndarray,
    known: Statistics | None,
) -> Statistics:
    term_field, hashes = _read_cells(terms, vocabulary, extent, len(importance))
    holders, share = _count_words(terms, term_field, importance, len(vocabulary.shape))
    old_hashes = known.value_hashes if known else hashes[:0]
    values = intern(hashes)
    renumbered = numbered_after(old_hashes, values)
    value, value_hashes = renumbered[values.numbers], np.r_[old_hashes, values.distinct[renumbered >= len(old_hashes)]]
    # A handful of records says little about which words are common, so they count as part of a larger collection.
    records = len(known.untitled if known else untitled) + 50

    def rarities(counts: np.ndarray, old: np.ndarray | tuple[()]) -> np.ndarray:
        return np.r_[old, np.log(records / counts[len(old) :]) / np.log(records)].astype(np.float32)

    rarity = rarities(holders, known.rarity if known else ())
    value_rarity = rarities(np.bincount(value), known.value_rarity if known else ())
    weight = share * rarity[terms.word]
    return Statistics(rarity, weight, term_field, value, value_hashes, value_rarity, importance, extent, untitled)


@njit(cache=True, nogil=True)
def _read_cells(terms: Terms, vocabulary: Vocabulary, extent: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Each term's field, and each cell's hash. It writes the quantities into `extent`."""
    cell_terms, word, shape, number = terms.cell_terms, terms.word, vocabulary.shape, vocabulary.number
    term_field, hashes = np.empty(len(word), np.uint8), np.empty(len(extent), np.uint64)
    for cell in range(len(extent)):
        hashes[cell] = extended(MULTIPLIER, cell % width)
        for term in range(cell_terms[cell], cell_terms[cell + 1]):
            term_field[term], hashes[cell] = cell % width, extended(hashes[cell], word[term])
        if cell_terms[cell + 1] - cell_terms[cell] == 1 and np.isnan(extent[cell, 0]):
            only = word[cell_terms[cell]]
            extent[cell] = number[only] if shape[only] == NUMBER and number[only] > 0 else np.nan
    return term_field, hashes


@njit(cache=True, nogil=True)
def _count_words(
    terms: Terms, term_field: np.ndarray, importance: np.ndarray, words: int
) -> tuple[np.ndarray, np.ndarray]:
    """How many records have each word, and each term's share of its word's weight in its record."""
    first_terms, word = terms.cell_terms[:: len(importance)], terms.word
    holders, repeats, share = np.zeros(words), np.zeros(words), np.empty(len(word), np.float32)
    for record in range(len(first_terms) - 1):
        first, last = first_terms[record], first_terms[record + 1]
        for term in range(first, last):
            holders[word[term]] += repeats[word[term]] == 0
            repeats[word[term]] += importance[term_field[term]]
        for term in range(first, last):
            share[term] = importance[term_field[term]] / max(repeats[word[term]], 1)
        for term in range(first, last):
            repeats[word[term]] = 0
    return holders, share
