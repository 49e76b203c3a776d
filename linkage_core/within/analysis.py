"""Both tables as terms, with what each term and each value tells. Right records are numbered after the left ones."""

import re
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from linkage_core.arrays import Arrays
from linkage_core.japanese.spelling import KANJI
from linkage_core.retrieval.tfidf import NO_VECTORS, Vectors, vectors
from linkage_core.tables.table import Role, Table
from linkage_core.text.dates import parse_date
from linkage_core.text.placeholders import says_nothing
from linkage_core.text.terms import NO_WORDS, Terms, Vocabulary, cut
from linkage_core.threads import side_by_side
from linkage_core.within.fields import ABSENT, Field
from linkage_core.within.keys import title_trigrams, word_keys
from linkage_core.within.statistics import Statistics, collect

MAX_TITLE_TERMS = 100
MAX_TERMS = 48  # of any other cell
PROSE = 10  # a column of longer cells weighs no more than one with this many terms in each

_JAPANESE = re.compile(f"[{KANJI}]")


class Analysis(NamedTuple):
    terms: Terms
    vocabulary: Vocabulary
    statistics: Statistics
    keys: Vectors
    trigrams: Vectors

    def to_arrays(self) -> Arrays:
        return {
            f"{name}.{key}": array for name, part in self._asdict().items() for key, array in part._asdict().items()
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Analysis":
        parts = cls.__annotations__.items()
        return cls(*(part(*(arrays[f"{name}.{key}"] for key in part._fields)) for name, part in parts))


def analyse(tables: Sequence[Table], fields: Sequence[Field], known: Analysis | None = None) -> Analysis:
    """Of two tables, or of one that is compared with itself.

    With a `known` analysis, the records count as part of its collection: what it numbered keeps its number and rarity.
    """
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
    people = np.array([field.role is Role.ARTIST for field in fields])
    terms, vocabulary = cut(cells, most, people, known.vocabulary if known else NO_WORDS)
    lengths = np.diff(terms.cell_terms).reshape(records, width)
    whole = np.repeat(converted, lengths.ravel())  # a converted date's terms stand for all of its cell
    terms.start[whole > 0], terms.end[whole > 0] = 0, whole[whole > 0]
    if fields[0].role is Role.TITLE and any(field.role is Role.ARTIST for field in fields):
        untitled |= (lengths[:, 0] == 0) & (lengths.max(1) <= PROSE / 2)  # a longer cell may hold a stray title
    importance = np.minimum(1, PROSE * (lengths > 0).sum(0) / np.maximum(lengths.sum(0), 1))
    importance[0] = 1
    counted = known.statistics if known else None
    importance = counted.importance if counted else importance
    statistics = collect(terms, vocabulary, importance, extent.reshape(-1, 2), untitled, counted)
    known_keys, known_trigrams = (known.keys, known.trigrams) if known else (NO_VECTORS, NO_VECTORS)
    keys, trigrams = side_by_side(
        lambda: vectors(*word_keys(terms, vocabulary, statistics.value, importance), known_keys),
        lambda: vectors(*title_trigrams(terms, vocabulary, width), known_trigrams),
    )
    return Analysis(terms, vocabulary, statistics, keys, trigrams)
