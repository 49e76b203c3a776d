"""A dataset's records as linkage_core takes them."""

import json
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Aggregate, BigIntegerField, BinaryField, F, Func, QuerySet, TextField
from django.db.models.functions import Cast

from linkage_core.arrays import ABSENT, places_among
from linkage_core.tables.table import Role, Table
from linkserver.database import one_of
from linkserver.datasets.models import Dataset, Record

MOST_FETCHED_BY_KEY = 50_000
_DIGEST = Func(
    F("source_id"), template="hashtextextended(%(expressions)s || cells, dataset_id)", output_field=BigIntegerField()
)
_ALL_DIGESTS = Aggregate(
    F("pk"),
    _DIGEST,
    template="string_agg(int8send(%(expressions)s), '')",
    arg_joiner=") || int8send(",
    output_field=BinaryField(),
)


class StoredTable(NamedTuple):
    """In the order of the ids."""

    table: Table
    keys: np.ndarray  # each record's primary key
    digests: np.ndarray  # of each record's dataset, id and values

    def keys_by_id(self) -> dict[str, int]:
        return dict(zip(self.table.ids, self.keys.tolist(), strict=True))


def stored_table(dataset: Dataset) -> StoredTable:
    """The current records. A process remembers the last few datasets', so do not change them."""
    remembered = _remembered(dataset.pk)
    if (found := remembered.get(dataset.imported_at)) is None:
        found = load_table(dataset, dataset.records.current(), *list(remembered.values())[:1])
        remembered.clear()
        remembered[dataset.imported_at] = found
    return found


@lru_cache(maxsize=2)
def _remembered(dataset: int) -> dict[datetime | None, StoredTable]:
    return {}


def load_table(dataset: Dataset, records: QuerySet[Record], earlier: StoredTable | None = None) -> StoredTable:
    """The records that have not changed since an `earlier` table was loaded are taken from it."""
    ids: list[Any] = []
    rows: list[Any] = []
    numbers = np.zeros((0, 2), np.int64)
    if earlier:
        keys, digests = np.frombuffer(records.aggregate(all=_ALL_DIGESTS)["all"] or b"", ">i8").reshape(-1, 2).T
        places = places_among(earlier.digests, digests.astype(np.int64))
        stays, missing = np.sort(places[places != ABSENT]), keys[places == ABSENT]
        if len(missing) <= MOST_FETCHED_BY_KEY:
            ids, rows = (list(map(own.__getitem__, stays.tolist())) for own in (earlier.table.ids, earlier.table.rows))
            numbers, records = np.c_[earlier.keys, earlier.digests][stays], records.filter(one_of("pk", missing))
    found = list(records.values_list("source_id", Cast("cells", TextField()), "pk", _DIGEST))
    ids += [row[0] for row in found]
    rows += json.loads(f"[{','.join(row[1] for row in found)}]")  # one parse is several times faster than many
    numbers = np.r_[numbers, np.array([row[2:] for row in found], np.int64).reshape(-1, 2)]
    order, roles = sorted(range(len(ids)), key=ids.__getitem__), [Role(role) for role in dataset.roles]
    table = Table(dataset.columns, roles, dataset.language, [ids[at] for at in order], [rows[at] for at in order])
    return StoredTable(table, *numbers[order].T.copy())
