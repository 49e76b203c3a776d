"""A shortlist within one language: the records that share the most of a record's rarer runs of three letters."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array

from linkage_core.tables.table import Role, Table
from linkage_core.text.interning import intern
from linkage_core.text.terms import cut
from linkage_core.within.analysis import MAX_TITLE_TERMS
from linkage_core.within.keys import title_trigrams

_WHOLE = (Role.TITLE, Role.ARTIST, Role.DATE, Role.SERIES, Role.OTHER)


class SpellingIndex:
    """Titles are also looked up apart, so that long descriptions cannot hide them."""

    def __init__(self, table: Table) -> None:
        self.parts = {roles: _Trigrams(_texts(table, roles)) for roles in ((Role.TITLE,), _WHOLE)}

    def scores(self, record: Table) -> list[np.ndarray]:
        """For each way of looking, how near each of the table's records is."""
        return [part.cosines(_texts(record, roles)) for roles, part in self.parts.items()]


class _Trigrams:
    def __init__(self, texts: Sequence[str]) -> None:
        record, hashes = _hashes(texts)
        keys = intern(hashes)
        held = csc_array((np.ones(len(record), np.float32), (record, keys.numbers)), (len(texts), len(keys.distinct)))
        holders = np.diff(held.indptr)
        self.idf = np.log((len(texts) + 1) / holders).astype(np.float32)
        held.data = np.repeat(self.idf, holders)
        held.data /= np.sqrt(np.bincount(held.indices, held.data**2))[held.indices]
        self.vectors, self.hashes = held, keys.distinct

    def cosines(self, text: Sequence[str]) -> np.ndarray:
        shared = np.flatnonzero(np.isin(self.hashes, _hashes(text)[1]))
        return self.vectors[:, shared] @ self.idf[shared]


def _texts(table: Table, roles: Sequence[Role]) -> list[str]:
    columns = [column for role in roles for column in table.columns_with(role)]
    return [" ".join([row[column] for column in columns]) for row in table.rows]


def _hashes(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    bounds, hashes, _ = title_trigrams(*cut(texts, np.array([MAX_TITLE_TERMS]), np.array([False])), 1)
    return np.repeat(np.arange(len(texts), dtype=np.int32), np.diff(bounds)), hashes
