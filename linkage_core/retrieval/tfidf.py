"""Records as tf-idf vectors over any keys, and each record's nearest neighbours by cosine."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numba import njit

from linkage_core.text.interning import intern, numbered_after
from linkage_core.threads import in_blocks

BUDGET = 2500  # postings read for one record, rarest key first, so that common words cost no more as tables grow
SHORTLIST = 150  # the records that share most of those keys get their full cosine
REMOTE = 0.7  # of the cosine that chance explains
OUTSHONE = 0.35  # of the nearest record's cosine
LARGE = 5_000, 50_000  # records, over which that comes into force
STEPS = 256

_spare: list[np.ndarray] = []


class Vectors(NamedTuple):
    """Each of unit length."""

    record_keys: np.ndarray  # (records + 1,)
    key: np.ndarray
    value: np.ndarray
    key_count: np.ndarray  # (1,)
    hashes: np.ndarray  # of the keys that these records were the first to have
    idf: np.ndarray  # of those

    def followed_by(self, later: "Vectors") -> "Vectors":
        """By some that were made with these `known`. The result is for searching only."""
        record_keys = np.concatenate([self.record_keys, later.record_keys[1:] + len(self.key)])
        return later._replace(
            record_keys=record_keys, key=np.r_[self.key, later.key], value=np.r_[self.value, later.value]
        )


NO_VECTORS = Vectors(
    np.zeros(1, np.int64),
    np.zeros(0, np.int32),
    np.zeros(0, "f"),
    np.zeros(1, np.int64),
    np.zeros(0, np.uint64),
    np.zeros(0, "f"),
)


class Index(NamedTuple):
    key_postings: np.ndarray  # (keys + 1,)
    posting: np.ndarray  # a record
    posting_value: np.ndarray


@njit(cache=True, nogil=True)
def vectors(record_hashes: np.ndarray, hashes: np.ndarray, importance: np.ndarray, known: Vectors) -> Vectors:
    """A key counts once in a record, by its idf times its highest `importance` there.

    A key of the `known` records keeps its number and its idf.
    """
    interned = intern(hashes)
    numbers, first, renumbered = interned.numbers, interned.first, numbered_after(known.hashes, interned)
    records = len(record_hashes) - 1
    holders, seen = np.zeros(len(first), np.int32), np.full(len(first), -1, np.int64)
    for record in range(records):
        for at in range(record_hashes[record], record_hashes[record + 1]):
            if seen[numbers[at]] < record_hashes[record]:
                holders[numbers[at]] += 1
                seen[numbers[at]] = at
            else:
                importance[seen[numbers[at]]] = max(importance[seen[numbers[at]]], importance[at])
                importance[at] = 0
    idf = np.log(max(len(record_hashes), len(known.record_keys)) / holders).astype(np.float32)
    new = renumbered >= len(known.hashes)
    idf[~new] = known.idf[renumbered[~new]]
    record_keys, value = np.zeros(records + 1, np.int64), np.empty(len(numbers), np.float32)
    count = 0
    for record in range(records):
        squares = 0.0
        for at in range(record_hashes[record], record_hashes[record + 1]):
            weight = importance[at] * idf[numbers[at]]
            squares += weight**2
            if weight > 0:
                numbers[count], value[count] = renumbered[numbers[at]], weight
                count += 1
        value[record_keys[record] : count] /= np.sqrt(squares)
        record_keys[record + 1] = count
    key_count = np.array([len(known.hashes) + new.sum()])
    return Vectors(record_keys, numbers[:count], value[:count], key_count, interned.distinct[new], idf[new])


@njit(cache=True, nogil=True)
def index(vectors: Vectors, records: np.ndarray, first: int, stop: int) -> Index:
    """Of `records`, which are in order, for the records from `first` to `stop` to search: it has only their keys."""
    record_keys, key, value = vectors.record_keys.view(np.uint64), vectors.key.view(np.uint32), vectors.value
    sought = np.zeros(vectors.key_count[0], np.bool_)
    sought[key[record_keys[first] : record_keys[stop]]] = True
    free = np.zeros(len(sought) + 2, np.uint32)  # counts, then starts, and in the end shifted by one place
    for record in records:
        for at in range(record_keys[record], record_keys[record + 1]):
            if sought[key[at]]:
                free[key[at] + 2] += 1
    for at in range(1, len(free)):
        free[at] += free[at - 1]
    posting, posting_value = np.empty(free[-1], np.int32), np.empty(free[-1], np.float32)
    for record in records:
        for at in range(record_keys[record], record_keys[record + 1]):
            if sought[key[at]]:
                posting[free[key[at] + 1]], posting_value[free[key[at] + 1]] = record, value[at]
                free[key[at] + 1] += 1
    return Index(free[:-1].view(np.int32), posting, posting_value)


def cosines(vectors: Vectors, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Quickest when pairs with the same left record are together."""
    with _zeros(vectors.key_count[0]) as dense:
        return _cosines(vectors, left, right, dense)


@contextmanager
def _zeros(length: int) -> Iterator[np.ndarray]:
    """Room that a kernel leaves as it found it. Clearing it anew for each block would make large tables quadratic."""
    try:
        room = _spare.pop()
    except IndexError:
        room = np.zeros(0, np.float32)
    yield (room := room if len(room) >= length else np.zeros(length, np.float32))
    _spare.append(room)


@njit(cache=True, nogil=True)
def _cosines(vectors: Vectors, left: np.ndarray, right: np.ndarray, dense: np.ndarray) -> np.ndarray:
    record_keys, key, value = vectors.record_keys.view(np.uint64), vectors.key.view(np.uint32), vectors.value
    found = np.empty(len(left), np.float32)
    for pair in range(len(left)):
        own = range(record_keys[left[pair]], record_keys[left[pair] + 1])
        if pair == 0 or left[pair] != left[pair - 1]:
            for at in own:
                dense[key[at]] = value[at]
        total = np.float32(0)
        for at in range(record_keys[right[pair]], record_keys[right[pair] + 1]):
            total += dense[key[at]] * value[at]
        found[pair] = total
        if pair == len(left) - 1 or left[pair] != left[pair + 1]:
            for at in own:
                dense[key[at]] = 0
    return found


@njit(cache=True, nogil=True)
def _shortlists(
    vectors: Vectors, index: Index, start: int, stop: int, most: int, score: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each of some records, up to `most` others that share its rarer keys."""
    record_keys, key, value = vectors[:3]
    key_postings, posting, posting_value = index.key_postings, index.posting.view(np.uint32), index.posting_value
    touched, shared = np.empty(BUDGET + 1, np.uint32), np.empty(BUDGET + 1, np.float32)
    left, right = np.empty((stop - start) * most, np.int32), np.empty((stop - start) * most, np.int32)
    count = 0
    for record in range(start, stop):
        own = key[record_keys[record] : record_keys[record + 1]]
        budget, found, score[record] = BUDGET, 0, 1  # so that it does not find itself
        for at in np.argsort(key_postings[own + 1] - key_postings[own], kind="mergesort"):
            first, last = key_postings[own[at]] + 0, key_postings[own[at] + 1] + 0
            if last - first > budget:
                if found > most:
                    break
                # Of a key that too many share, read the postings around the record's own, so that copies form a chain.
                first = max(
                    first, min(first + np.searchsorted(posting[first:last], record) - budget // 2, last - budget)
                )
                last = first + budget
            budget -= last - first
            weight = value[record_keys[record] + at]
            for other in range(np.uint64(first), np.uint64(last)):
                touched[np.uint64(found)] = posting[other]
                found += score[posting[other]] == 0
                score[posting[other]] += weight * posting_value[other]
        score[record] = 0
        for at in range(found):
            shared[at], score[touched[at]] = score[touched[at]], 0
        least, listed = _roughly_highest(shared[:found], most), 0
        for at in range(found):
            touched[listed], shared[listed] = touched[at], shared[at]
            listed += shared[at] >= least
        for at, kept in enumerate(_highest(shared[:listed], most)):
            if kept:
                left[count], right[count] = record, touched[at]
                count += 1
    return left[:count], right[:count]


@njit(cache=True, nogil=True)
def _roughly_highest(scores: np.ndarray, wanted: int) -> float:
    """A score that `wanted` of these, from 0 to 1, reach. A histogram is several times quicker than a partition."""
    counts = np.zeros(STEPS + 1, np.int32)
    for score in scores:
        counts[min(int(score * STEPS), STEPS)] += 1
    for step in range(STEPS, 0, -1):
        if (wanted := wanted - counts[step]) <= 0:
            return step / STEPS
    return 0.0


@njit(cache=True, nogil=True)
def _nearest(
    left: np.ndarray, cosine: np.ndarray, wanted: int, fewest: int, by_chance: float, outshone: float
) -> np.ndarray:
    """Whether `neighbours` keeps each pair. Those of one left record are together."""
    kept, start = cosine > by_chance, 0
    for stop in range(1, len(left) + 1):
        if stop == len(left) or left[stop] != left[start]:
            own, near = cosine[start:stop], kept[start:stop]
            if near.sum() < wanted:
                near |= _highest(own, wanted) & (own > REMOTE * by_chance)
            near &= own >= outshone * own.max()
            if near.sum() < fewest:
                near |= _highest(own, fewest)
            start = stop
    return kept


@njit(cache=True, nogil=True)
def _highest(scores: np.ndarray, most: int) -> np.ndarray:
    """Whether each is among the `most` highest. Of tied ones, the first are."""
    if len(scores) <= most:
        return np.ones(len(scores), np.bool_)
    least = np.partition(scores, len(scores) - most)[len(scores) - most]
    kept = scores > least
    room = most - kept.sum()
    for at in range(len(scores)):
        if room and scores[at] == least:
            kept[at], room = True, room - 1
    return kept


def neighbours(
    vectors: Vectors, index: Index, records: range, wanted: int, fewest: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each of `records`, the `wanted` nearest in the index, and any more that are closer than chance explains.

    After the `fewest` nearest, those are left out that are remote even for a coincidence, or beside the nearest.
    """
    by_chance = 0.03 * max(np.log2(len(vectors.record_keys) / 250), 1)  # more records, more coincidences
    outshone = np.interp(len(vectors.record_keys), LARGE, (0, OUTSHONE)) * (fewest < wanted)
    most = max(SHORTLIST, wanted)

    def block(some: slice) -> np.ndarray:
        with _zeros(len(vectors.record_keys)) as score:
            left, right = _shortlists(vectors, index, records[some].start, records[some].stop, most, score)
        cosine = cosines(vectors, left, right)
        kept = _nearest(left, cosine, wanted, fewest, by_chance, outshone)
        return np.stack([left[kept], right[kept]])

    left, right = np.concatenate(in_blocks(block, len(records), 250), axis=1)
    return left, right
