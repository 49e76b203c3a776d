"""The CRF's input across languages: the English terms of each pair, with the Japanese spans that could label them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkage_core.across.vocabulary import KINDS, LOANWORD, READING
from linkage_core.alignment.features import GENERAL, Feature
from linkage_core.alignment.matches import DIFFERENCES, Matches
from linkage_core.arrays import Arrays, concatenate, expand, offsets, section, select
from linkage_core.text.english import Part

# Beside the kinds of hit: that there is one at all, how good the best is, how much of a sound it accounts for, whether
# its span is a word for Sudachi, and how much the span says.
SIMILARITIES = (*KINDS, "any", "best", "long sound", "whole word", "long span")
ANY, BEST, LONG_SOUND, WHOLE_WORD, LONG_SPAN = range(len(KINDS), len(SIMILARITIES))
FIELD_TYPES = (GENERAL, "title", "series")
FEATURES = [
    *(Feature(GENERAL, similarity) for similarity in SIMILARITIES),
    *(Feature(field_type, "any") for field_type in FIELD_TYPES[1:]),
    *(Feature(GENERAL, "best", "best", difference) for difference in DIFFERENCES),
    *(
        Feature(GENERAL, similarity, similarity, difference)
        for similarity in ("reading", "loanword", "gloss")
        for difference in DIFFERENCES
    ),
]


class Batch(NamedTuple):
    """Some pairs of records as `Matches`, and where their terms and spans are in the two sides' arrays."""

    matches: Matches
    japanese: np.ndarray  # (pairs,) records
    pair: np.ndarray  # (terms,)
    term: np.ndarray  # (terms,)
    first: np.ndarray  # (matches,) the span's first character
    length: np.ndarray  # (matches,)


def build_matches(terms: Arrays, our_records: np.ndarray, their_records: np.ndarray) -> Batch:
    """`our_records` are Japanese and `their_records` English. Hits that a run has learned count as well."""
    japanese, english = section("japanese", terms), section("english", terms)
    our_cells, their_cells = japanese["cells"][our_records].astype(np.int64), english["cells"][their_records]
    owner, term = expand(english["bounds"][their_cells.ravel()], english["bounds"][their_cells.ravel() + 1])
    pair, term_field = np.divmod(owner, their_cells.shape[1])
    word = english["word"][term]
    hits = _hits([section("hit", japanese), section("learned_hit", terms)], (our_cells[pair] << 32 | word[:, None]))
    row, field = np.divmod(hits["wanted"], our_cells.shape[1])
    first = japanese["bounds"][our_cells[pair[row], field]] + hits["start"]
    last = first + hits["length"] - 1
    # Fields lie end to end, with a gap that keeps their spans from being adjacent.
    start = japanese["place"][first] + 512 * field
    end = np.maximum(japanese["place"][last] + 512 * field + japanese["is_placed"][last], start)

    key = (row << 20 | start) << 20 | end
    order = np.lexsort((-hits["quality"], key))
    is_new = np.diff(key[order], prepend=-1) != 0
    best, match = order[is_new], np.cumsum(is_new) - 1
    similarities = np.zeros((len(best), len(SIMILARITIES)), np.float32)
    similarities[match[::-1], hits["kind"][order][::-1]] = hits["quality"][order][::-1]
    row, first, last = row[best], first[best], last[best]
    letters = np.strings.str_len(english["words"][word[row]])
    similarities[:, ANY] = 1
    similarities[:, BEST] = hits["quality"][best]
    similarities[:, LONG_SOUND] = similarities[:, [READING, LOANWORD]].max(1) * np.minimum(letters - 1, 7) / 7
    similarities[:, WHOLE_WORD] = 0.5 * japanese["starts_word"][first] + 0.5 * japanese["ends_word"][last]
    weights = japanese["weight_before"]
    similarities[:, LONG_SPAN] = np.minimum(weights[last + 1] - weights[first], 3) / 3

    in_series = japanese["part"][first] == Part.SERIES
    field_type = np.where(in_series == (english["part"][term[row]] == Part.SERIES), 1 + in_series, 0)
    characters = np.diff(japanese["bounds"])[our_cells].sum(1)
    matches = Matches(
        offsets(np.bincount(pair, minlength=len(our_cells))),
        term_field.astype(np.int32),
        (1 + characters[pair]).astype(np.int32),
        offsets(np.bincount(row, minlength=len(term))),
        start[best].astype(np.int32),
        end[best].astype(np.int32),
        field[best].astype(np.int32),
        field_type.astype(np.int32),
        similarities,
    )
    return Batch(matches, our_records, pair, term, first, last + 1 - first)


def _hits(tables: Sequence[Arrays], wanted: np.ndarray) -> Arrays:
    found = []
    for table in filter(None, tables):
        owner, rows = expand(*(np.searchsorted(table["key"], wanted.ravel(), side) for side in ("left", "right")))
        found.append(select(table, rows) | {"wanted": owner})
    hits = concatenate(found)
    return hits | {"quality": hits["quality"].astype(np.float32)}
