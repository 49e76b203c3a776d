"""Finding the records that hold some words. An index only says where to look: PostgreSQL checks every record shown."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

import numpy as np
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from linkage_core.japanese.searching import search_pattern
from linkage_core.tables.table import Role
from linkserver.database import one_of, to_json
from linkserver.datasets.indexing import index_job, stored_index
from linkserver.datasets.models import Dataset, Record
from linkserver.datasets.sieve import BLOCK, Sieve
from linkserver.jobs.models import Job

MOST_KEYWORDS, LONGEST_KEYWORD = 10, 40
MOST_NAMED = 20_000  # keys in one query


def holding(records: QuerySet[Record], words: str) -> QuerySet[Record]:
    """Those with every one of the words, in either script. A pasted passage is looked for as it is written."""
    records = records.alias(text=Cast("cells", TextField()))
    for number, word in enumerate(_split(words)):
        stored = _as_stored(word)
        is_keyword = number < MOST_KEYWORDS and len(word) <= LONGEST_KEYWORD
        holds = Q(text__regex=search_pattern(stored)) if is_keyword else Q(text__icontains=stored)
        records = records.filter(Q(source_id=word) | holds)
    return records


def search(dataset: Dataset, records: QuerySet[Record], words: str) -> QuerySet[Record]:
    """As `holding`, but quick when few of the dataset's records match."""
    keys = candidates(dataset, words)
    return holding(records if keys is None or len(keys) > MOST_NAMED else records.filter(one_of("pk", keys)), words)


def first_found(dataset: Dataset, records: QuerySet[Record], words: str, count: int, after: str = "") -> list[Record]:
    """In the order of their ids, and quick however many match."""
    found, keys = holding(records, words).filter(source_id__gt=after).order_by("source_id"), candidates(dataset, words)
    if keys is None:
        return list(found[:count])
    if last := after and dataset.records.filter(source_id=after).values_list("pk", flat=True).first():
        keys = following(keys, last)
    # Without a limit, which would tempt PostgreSQL to read the whole dataset in order.
    parts = (found.filter(one_of("pk", some)) for some in strides(keys, count * BLOCK))
    return list(islice(chain.from_iterable(parts), count))


def candidates(dataset: Dataset, words: str) -> np.ndarray | None:
    """The keys of the only records that may match, by id. None without an index, or if it rules out less than half."""
    if not (words and (job := index_job(dataset))):
        return None
    keys = stored_index(job)[Role.ID]
    possible = np.full_like(_sieve(job).bits[0], 255)
    for word in _split(words)[:MOST_KEYWORDS]:
        possible &= _blocks(job, word)
    places = (np.flatnonzero(np.unpackbits(possible))[:, None] * BLOCK + np.arange(BLOCK)).ravel()
    return keys[places[places < len(keys)]] if 2 * len(places) < len(keys) else None


def following(keys: np.ndarray, key: int | None) -> np.ndarray:
    """All of them if it is not there."""
    return keys[int(np.flatnonzero(keys == key).max(initial=-1)) + 1 :] if key else keys


def strides(keys: np.ndarray, first: int = 256) -> Iterator[np.ndarray]:
    """Longer and longer, for a reader who will probably stop early."""
    start = 0
    while start < len(keys):
        yield keys[start : (start := start + min(first + start, MOST_NAMED))]


def _split(words: str) -> list[str]:
    return words.replace("\x00", "").split()


def _as_stored(word: str) -> str:
    return to_json(word)[1:-1]


@lru_cache(maxsize=8)
def _sieve(job: Job) -> Sieve:
    return Sieve(stored_index(job))


@lru_cache(maxsize=256)
def _blocks(job: Job, word: str) -> np.ndarray:
    if len(word) <= LONGEST_KEYWORD:
        return _sieve(job).blocks(search_pattern(_as_stored(word)))
    start = _as_stored(word)[:LONGEST_KEYWORD]
    return _sieve(job).blocks("".join(f"[{re.escape(one + one.lower() + one.upper())}]" for one in start))
