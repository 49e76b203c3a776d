"""Aligning pairs of records with the CRF, and showing the result in the cells as they were written."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from linkage_core.across.analysis import by_language
from linkage_core.across.artists import compare_artists
from linkage_core.across.cells import LONGEST_CELL
from linkage_core.across.matches import FEATURES, SIMILARITIES, Batch, build_matches
from linkage_core.across.vocabulary import KINDS
from linkage_core.across.years import compare_years
from linkage_core.alignment.matches import NULL
from linkage_core.alignment.model import Crf
from linkage_core.arrays import Arrays, section
from linkage_core.errors import InputError, gettext_noop
from linkage_core.evidence import Reason
from linkage_core.japanese.spelling import origins
from linkage_core.tables.table import Role, Table
from linkage_core.task import Task

SHIPPED_ALIGNMENTS = Path(__file__).with_name("alignments.jsonl")
SHIPPED_CRF = Path(__file__).with_name("crf.json")
# For each kind of hit. A name is in the dictionaries as its own gloss too, but it is the reading that staff look for.
_REASONS, _PREFERENCES = np.array(
    [
        (Reason.READING, 13),
        (Reason.READING, 11),
        (Reason.MEANING, 10),
        (Reason.NUMERAL, 14),
        (Reason.EQUAL, 14),
        (Reason.LEARNED, 10),
        (Reason.EMBEDDING, 10),
        (Reason.MEANING, 10),
    ]
).T


class Aligned(NamedTuple):
    japanese: np.ndarray  # (pairs,) records
    english: np.ndarray
    batch: Batch
    labels: np.ndarray  # (terms,) each term's match, or NULL


@cache
def shipped_crf() -> Crf:
    return Crf.from_json(json.loads(SHIPPED_CRF.read_bytes()))


def crf_for(task: Task) -> Crf:
    if task.settings.crf is None:
        return shipped_crf()
    crf = Crf.from_json(task.settings.crf)
    if tuple(crf.similarities) != SIMILARITIES:
        raise InputError(gettext_noop("This alignment model was not trained for linking Japanese to English."))
    return crf.with_features(FEATURES)


def align(task: Task, terms: Arrays, japanese: np.ndarray, english: np.ndarray) -> Aligned:
    batch = build_matches(terms, japanese, english)
    return Aligned(japanese, english, batch, crf_for(task).align(batch.matches).labels)


def written_places(task: Task, terms: Arrays, batch: Batch, matches: np.ndarray) -> np.ndarray:
    """For each match its pair, then the column, start and end of its Japanese span and of its English term."""
    japanese, english = by_language(task)
    row = np.searchsorted(batch.matches.term_matches, matches, "right") - 1
    pair, term, first = batch.pair[row], batch.term[row], batch.first[matches]
    ours, theirs = (
        np.array(table.columns_with(Role.TITLE) + table.columns_with(Role.SERIES), np.int64)[field]
        for table, field in ((japanese, batch.matches.field[matches]), (english, batch.matches.term_field[row]))
    )
    start = first - terms["japanese_bounds"][np.searchsorted(terms["japanese_bounds"], first, "right") - 1]
    written = cache(lambda record, column: origins(japanese.rows[record][column][:LONGEST_CELL]))
    spans = zip(*(x.tolist() for x in (batch.japanese[pair], ours, start, start + batch.length[matches])), strict=True)
    # One written character such as ㍿ may stand for several, so a span is at least one long.
    places = [((at := written(i, j))[start], max(at[end], at[end - 1] + 1)) for i, j, start, end in spans]
    ends = np.array(places, np.int64).reshape(-1, 2).T
    return np.column_stack([pair, ours, *ends, theirs, terms["english_start"][term], terms["english_end"][term]])


def evidence(task: Task, terms: Arrays, aligned: Aligned) -> np.ndarray:
    """Rows of `evidence.COLUMNS`: the aligned terms, then the artists and dates that agree."""
    matches = aligned.labels[aligned.labels != NULL]
    reasons = _REASONS[(aligned.batch.matches.similarities[matches, : len(KINDS)] * _PREFERENCES).argmax(1)]
    artists = compare_artists(section("artist", terms), aligned.japanese, aligned.english)
    years = compare_years(terms["years_japanese"][aligned.japanese], terms["years_english"][aligned.english])
    rows = np.concatenate(
        [
            np.column_stack([written_places(task, terms, aligned.batch, matches), reasons]),
            _whole_cells(task, aligned, artists["likeness"] > 0, Role.ARTIST, Reason.NAME),
            _whole_cells(task, aligned, (years["gap"] < 1) & (years["precision"] > 0.01), Role.DATE, Reason.DATE),
        ],
        dtype=np.int32,
    )
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    return rows if task.left.language == "ja" else rows[:, [0, 4, 5, 6, 1, 2, 3, 7]]


def _whole_cells(task: Task, aligned: Aligned, agrees: np.ndarray, role: Role, reason: Reason) -> np.ndarray:
    def first_filled(table: Table) -> list[tuple[int, int, int]]:
        columns = table.columns_with(role)
        rows = (table.rows[record] for record in records[table.language != "ja"][agrees].tolist())
        return [next((column, 0, len(row[column])) for column in columns if row[column].strip()) for row in rows]

    records = aligned.japanese, aligned.english
    ours, theirs = (np.array(first_filled(table), np.int64).reshape(-1, 3) for table in by_language(task))
    return np.column_stack([np.flatnonzero(agrees), ours, theirs, np.full(len(ours), reason)])
