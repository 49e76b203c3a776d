"""Both tables as terms, with what each term and each value tells. Right records are numbered after the left ones."""

import re
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numba import njit

from linkage_core.arrays import Arrays
from linkage_core.japanese.spelling import KANJI
from linkage_core.retrieval.tfidf import Index, Vectors, index, vectors
from linkage_core.tables.table import Role, Table
from linkage_core.text.dates import parse_date
from linkage_core.text.interning import MULTIPLIER, extended, intern
from linkage_core.text.placeholders import says_nothing
from linkage_core.text.terms import NUMBER, Terms, Vocabulary, cut
from linkage_core.threads import side_by_side
from linkage_core.within.fields import ABSENT, Field
from linkage_core.within.keys import title_trigrams, word_keys

MAX_TITLE_TERMS = 100
MAX_TERMS = 48  # of any other cell
PROSE = 10  # a column of longer cells weighs no more than one with this many terms in each

_JAPANESE = re.compile(f"[{KANJI}]")


class Statistics(NamedTuple):
    """Rarity is idf over that of a word that one record alone has, so it means the same in tables of any size."""

    rarity: np.ndarray  # (words,)
    weight: np.ndarray  # (terms,) rarity, shared among a word's repeats in its record, less in prose
    term_field: np.ndarray  # (terms,)
    value: np.ndarray  # (cells,) equal for cells with equal terms
    value_rarity: np.ndarray  # (cells,)
    extent: np.ndarray  # (cells, 2) a date's first and last year, a quantity twice, or NaN
    untitled: np.ndarray  # (records,) the title says nothing, or is missing from a work with little else


class Analysis(NamedTuple):
    terms: Terms
    vocabulary: Vocabulary
    statistics: Statistics
    keys: Vectors
    trigrams: Vectors
    postings: Index

    def to_arrays(self) -> Arrays:
        return {
            f"{name}.{key}": array for name, part in self._asdict().items() for key, array in part._asdict().items()
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Analysis":
        parts = cls.__annotations__.items()
        return cls(*(part(*(arrays[f"{name}.{key}"] for key in part._fields)) for name, part in parts))


def analyse(tables: Sequence[Table], fields: Sequence[Field]) -> Analysis:
    """Of two tables, or of one that is compared with itself."""
    records, width = sum(map(len, tables)), len(fields)
    cells, extent = [""] * (records * width), np.full((records, width, 2), np.nan, np.float32)
    untitled, converted = np.zeros(records, bool), np.zeros(records * width, np.int32)
    for at, field in enumerate(fields):
        written: list[str] = []
        for table, column in zip(tables, (field.left, field.right), strict=False):
            written += [""] * len(table) if column == ABSENT else [row[column] for row in table.rows]
        distinct = set(written)
        read_as = {value: "" for value in distinct if says_nothing(value) and value.strip()}
        if at == 0 and read_as:
            untitled[:] = [value in read_as for value in written]
        if field.role is Role.DATE:
            years = {value: span for value in distinct if (span := parse_date(value))}
            places = {value: place for place, value in enumerate(years)}
            spans = np.array([*years.values(), (np.nan, np.nan)])
            extent[:, at] = spans[[places.get(value, -1) for value in written]]
            # 天保2年 is compared as 1831.
            read_as |= {it: " ".join(map(str, sorted(set(years[it])))) for it in filter(_JAPANESE.search, years)}
        cells[at::width] = written
        for record in compress(range(records), map(read_as.__contains__, written)):
            cells[record * width + at], converted[record * width + at] = read_as[written[record]], len(written[record])

    most = np.array([MAX_TERMS if at else MAX_TITLE_TERMS for at in range(width)])
    terms, vocabulary = cut(cells, most, np.array([field.role is Role.ARTIST for field in fields]))
    lengths = np.diff(terms.cell_terms).reshape(records, width)
    whole = np.repeat(converted, lengths.ravel())  # a converted date's terms stand for all of its cell
    terms.start[whole > 0], terms.end[whole > 0] = 0, whole[whole > 0]
    if fields[0].role is Role.TITLE and any(field.role is Role.ARTIST for field in fields):
        untitled |= (lengths[:, 0] == 0) & (lengths.max(1) <= PROSE / 2)  # a longer cell may hold a stray title
    importance = np.minimum(1, PROSE * (lengths > 0).sum(0) / np.maximum(lengths.sum(0), 1))
    importance[0] = 1
    statistics = _statistics(terms, vocabulary, importance, extent.reshape(-1, 2), untitled)
    keys, trigrams = side_by_side(
        lambda: vectors(*word_keys(terms, vocabulary, statistics.value, importance)),
        lambda: vectors(*title_trigrams(terms, vocabulary, width)),
    )
    return Analysis(terms, vocabulary, statistics, keys, trigrams, index(keys, records - len(tables[-1])))


@njit(cache=True, nogil=True)
def _statistics(
    terms: Terms, vocabulary: Vocabulary, importance: np.ndarray, extent: np.ndarray, untitled: np.ndarray
) -> Statistics:
    cell_terms, word, shape, number = terms.cell_terms, terms.word, vocabulary.shape, vocabulary.number
    width, cells = len(importance), len(cell_terms) - 1
    records = cells // width
    term_field, hashes = np.empty(len(word), np.uint8), np.empty(cells, np.uint64)
    for cell in range(cells):
        hashes[cell] = extended(MULTIPLIER, cell % width)
        for term in range(cell_terms[cell], cell_terms[cell + 1]):
            term_field[term], hashes[cell] = cell % width, extended(hashes[cell], word[term])
        if cell_terms[cell + 1] - cell_terms[cell] == 1 and np.isnan(extent[cell, 0]):
            only = word[cell_terms[cell]]
            extent[cell] = number[only] if shape[only] == NUMBER and number[only] > 0 else np.nan

    holders, repeats = np.zeros(len(shape)), np.zeros(len(shape))
    weight = np.empty(len(word), np.float32)
    for record in range(records):
        first, last = cell_terms[record * width], cell_terms[(record + 1) * width]
        for term in range(first, last):
            holders[word[term]] += repeats[word[term]] == 0
            repeats[word[term]] += importance[term_field[term]]
        for term in range(first, last):
            weight[term] = importance[term_field[term]] / max(repeats[word[term]], 1)
        for term in range(first, last):
            repeats[word[term]] = 0
    rarity = _rarity(holders, records)
    value = intern(hashes).numbers
    value_rarity = _rarity(np.bincount(value), records)[value]
    return Statistics(rarity, weight * rarity[word], term_field, value, value_rarity, extent, untitled)


@njit(cache=True, nogil=True)
def _rarity(holders: np.ndarray, records: int) -> np.ndarray:
    # A handful of records says little about which words are common, so they count as part of a larger collection.
    return (np.log((records + 50) / holders) / np.log(records + 50)).astype(np.float32)
