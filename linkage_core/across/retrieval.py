"""Candidates: the records whose words a lattice explains best, with a lead for the same artist and years."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numba import njit

from linkage_core.arrays import Arrays, best_rows, expand, gather, offsets, prefixed, section, select
from linkage_core.ranks import ranks
from linkage_core.text.english import Part
from linkage_core.threads import block_by_block, in_blocks

CANDIDATES = 30
POSTINGS_PER_RECORD = 20_000  # commoner words are passed over, which keeps the time per record constant
WORDS_PER_RECORD = 200  # of those that a Japanese record could stand for, the likeliest
SERIES_WEIGHT = 0.25
_RECORDS_PER_BLOCK = 4096


class Side(NamedTuple):
    """What the kernel knows of each record of one table."""

    scale: np.ndarray  # turns the weight of shared words into a share of the record
    artist: np.ndarray
    years: np.ndarray


class Rows(NamedTuple):
    """A sparse matrix, by rows."""

    bounds: np.ndarray
    column: np.ndarray
    value: np.ndarray


def english_postings(english: Arrays) -> Arrays:
    """The part of the index that needs no Japanese table, if the English one is on the right."""
    words = gather(block_by_block(partial(_english_words, english), len(english["cells"]), _RECORDS_PER_BLOCK))
    return _postings(words, english) | _english_scale(words, english)


def japanese_postings(terms: Arrays) -> Arrays:
    japanese = section("japanese", terms)
    words = gather(block_by_block(partial(_japanese_words, japanese), len(japanese["cells"]), _RECORDS_PER_BLOCK))
    return _postings(words, section("english", terms))


def build_index(terms: Arrays, japanese_is_left: bool, postings: Arrays) -> Arrays:
    """The words of each left record as `query`, beside the right records of each word as `postings`."""
    japanese, english = section("japanese", terms), section("english", terms)
    left_words, side = (_japanese_words, japanese) if japanese_is_left else (_english_words, english)
    left_records, bearers = len(side["cells"]), np.diff(postings["postings_bounds"])

    def rarest_first(block: slice) -> Arrays:
        """So that the budget of postings is spent on the words that tell most."""
        found = left_words(side, block)
        return select(found, np.lexsort((bearers[found["word"]], found["record"])))

    left = gather(block_by_block(rarest_first, left_records, _RECORDS_PER_BLOCK))
    query = Rows(
        np.searchsorted(left["record"], np.arange(left_records + 1, dtype=np.int32)), left["word"], left["value"]
    )
    weights = np.r_[0, np.cumsum(japanese["weight"] * np.where(japanese["part"] == Part.SERIES, SERIES_WEIGHT, 1))]
    scales = {"japanese_scale": 1 / (1 + 0.35 * np.diff(weights[japanese["bounds"]])[japanese["cells"]].sum(1))}
    if not japanese_is_left:
        scales |= _english_scale(left, english)
    keys, artists = terms["artist_key"], terms["artist_japanese" if japanese_is_left else "artist_english"]
    row, column = (keys >> 32, keys & 0xFFFFFFFF)[:: 1 if japanese_is_left else -1]
    alike = _rows(row, column, terms["artist_likeness"] - 0.2 * terms["artist_generation"], artists.max(initial=0) + 1)
    return postings | scales | prefixed("query", query._asdict()) | prefixed("alike", alike._asdict())


def _japanese_words(japanese: Arrays, block: slice) -> Arrays:
    cells = japanese["cells"][block].astype(np.int64)
    owner, hit = expand(*(np.searchsorted(japanese["hit_key"], (cells.ravel() + step) << 32) for step in (0, 1)))
    first = japanese["bounds"][cells.ravel()[owner]] + japanese["hit_start"][hit]
    last = first + japanese["hit_length"][hit] - 1
    whole = 0.6 + 0.2 * japanese["starts_word"][first] + 0.2 * japanese["ends_word"][last]
    value = japanese["hit_quality"][hit].astype(np.float32) ** 2 * whole * np.where(first == last, 0.7, 1)
    word = japanese["hit_key"][hit] & 0xFFFFFFFF
    found = _vectors(block.start + owner // cells.shape[1], word, value, japanese["part"][first])
    return select(found, ranks(found["record"], found["value"]) < WORDS_PER_RECORD)


def _english_words(english: Arrays, block: slice) -> Arrays:
    cells = english["cells"][block]
    owner, term = expand(english["bounds"][cells.ravel()], english["bounds"][cells.ravel() + 1])
    word = english["word"][term]
    return _vectors(block.start + owner // cells.shape[1], word, english["word_weight"][word], english["part"][term])


def _postings(words: Arrays, english: Arrays) -> Arrays:
    rows = _rows(words["word"], words["record"], words["value"], len(english["word_weight"]))
    return prefixed("postings", rows._asdict())


def _english_scale(words: Arrays, english: Arrays) -> Arrays:
    return {"english_scale": 1 / (0.5 + np.bincount(words["record"], words["value"], len(english["cells"])))}


def _vectors(record: np.ndarray, word: np.ndarray, value: np.ndarray, part: np.ndarray) -> Arrays:
    value = (value * np.where(part == Part.SERIES, SERIES_WEIGHT**0.5, 1)).astype(np.float32)
    rows = best_rows(record << 32 | word, value)
    return {"record": record[rows].astype(np.int32), "word": word[rows].astype(np.int32), "value": value[rows]}


def _rows(row: np.ndarray, column: np.ndarray, value: np.ndarray, rows: int) -> Rows:
    order = np.argsort(row, kind="stable")
    return Rows(offsets(np.bincount(row, minlength=rows)), column[order].astype(np.int32), value[order].astype("f"))


def candidates(terms: Arrays, records: range, japanese_is_left: bool, top: int) -> tuple[np.ndarray, np.ndarray]:
    """The `left` and `right` positions of the best candidates of some left records."""
    index = section("index", terms)
    left, right = (
        Side(index[f"{side}_scale"], terms[f"artist_{side}"], terms[f"years_{side}"])
        for side in (("japanese", "english") if japanese_is_left else ("english", "japanese"))
    )
    query, postings, alike = (Rows(**section(name, index)) for name in ("query", "postings", "alike"))

    def search(block: slice) -> np.ndarray:
        some = records[block]
        return _search(some.start, some.stop, query, postings, alike, left, right, max(top, CANDIDATES))

    found = np.concatenate(in_blocks(search, len(records), 250))
    return found[:, 0].copy(), found[:, 1].copy()


@njit(cache=True, nogil=True)
def _search(
    first: int, stop: int, query: Rows, postings: Rows, alike: Rows, left: Side, right: Side, top: int
) -> np.ndarray:
    shared, touched = np.zeros(len(right.scale), np.float32), np.empty(len(right.scale), np.int32)
    likeness = np.zeros(right.artist.max() + 1, np.float32)
    top = min(top, len(touched))
    best, best_score = np.empty(top + 1, np.int32), np.empty(top + 1)
    found, count = np.empty(((stop - first) * top, 2), np.int32), 0
    for record in range(first, stop):
        seen, budget = 0, POSTINGS_PER_RECORD
        for at in range(query.bounds[record], query.bounds[record + 1]):
            word = query.column[at]
            end = min(postings.bounds[word + 1], postings.bounds[word] + budget)
            budget -= end - postings.bounds[word]
            for posting in range(postings.bounds[word], end):
                other = postings.column[posting]
                if not shared[other]:
                    touched[seen] = other
                    seen += 1
                shared[other] += query.value[at] * postings.value[posting] + 1e-6
        artist, kept = left.artist[record], 0
        for at in range(alike.bounds[artist], alike.bounds[artist + 1]):
            likeness[alike.column[at]] = alike.value[at]
        for other in touched[:seen]:
            score = shared[other] * (left.scale[record] + right.scale[other])
            shared[other] = 0
            if artist and right.artist[other]:
                score += 0.7 * likeness[right.artist[other]] - 0.3
            gap = max(left.years[record, 0] - right.years[other, 1], right.years[other, 0] - left.years[record, 1], 0)
            score -= 0.5 * gap / (gap + 2)
            place = kept
            while place and (score, -other) > (best_score[place - 1], -best[place - 1]):
                best[place], best_score[place] = best[place - 1], best_score[place - 1]
                place -= 1
            best[place], best_score[place] = other, score
            kept = min(kept + 1, top)
        for at in range(alike.bounds[artist], alike.bounds[artist + 1]):
            likeness[alike.column[at]] = 0
        for at in range(kept):
            found[count, 0], found[count, 1] = record, best[at]
            count += 1
    return found[:count]
