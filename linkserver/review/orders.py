"""A linkage's left records in each order of the queue."""

import unicodedata
from collections.abc import Collection, Iterator
from functools import lru_cache

import numpy as np
from django.db.models import Exists, OuterRef, Q, QuerySet

from linkage_core.tables.table import Role
from linkserver.datasets.models import Dataset, Record
from linkserver.datasets.selectors import search
from linkserver.decisions.models import Standing, Verdict
from linkserver.linking.models import Linkage
from linkserver.linking.selectors import PROPOSED, scores
from linkserver.review.filters import Filters, Order, Show

SORTED_BY: dict[str, tuple[Role, ...]] = {
    Order.ARTIST: (Role.ARTIST, Role.SERIES, Role.TITLE),
    Order.SERIES: (Role.SERIES, Role.ARTIST, Role.TITLE),
    Order.ID: (),
}
LOOK_AHEAD = 20  # more than colleagues can claim between our reading and our claiming
STRIDE = 500
FEW = 5000


def upcoming(linkage: Linkage, filters: Filters, after: int | None, excluded: Collection[int]) -> Iterator[int]:
    """The keys of the next records. A sorted order goes on from `after`.

    Each refit changes the other orders, so they start at the top and the caller excludes what it has moved past.
    """
    wanted = _wanted(linkage, filters).exclude(pk__in=excluded)
    few = _few_decided(linkage, filters)
    if filters.order not in SORTED_BY:
        yield from _by_score(linkage, filters, wanted, few)
        return
    keys = _sorted_keys(linkage.left, linkage.left.version, _columns(linkage.left, SORTED_BY[filters.order]))
    keys = keys[int(np.flatnonzero(keys == after).max(initial=-1)) + 1 :]
    if few is not None:
        keys = keys[np.isin(keys, few)]
    for at in range(0, len(keys), STRIDE):
        stride = keys[at : at + STRIDE].tolist()
        found = set(wanted.filter(pk__in=stride).values_list("pk", flat=True))
        yield from (key for key in stride if key in found)


def _wanted(linkage: Linkage, filters: Filters) -> QuerySet[Record]:
    decided = Standing.objects.filter(record=OuterRef("pk"), partner_dataset=linkage.other)
    if filters.show == Show.OUTDATED:  # those that a newer export dropped, too
        return search(linkage.left.records.filter(Exists(decided.filter(outdated=True))), filters.q)
    records = search(linkage.left.records.current(), filters.q)
    if filters.show == Show.DECIDED:
        return records.filter(Exists(decided.exclude(verdict=Verdict.UNDO)))
    if filters.show == Show.OPEN and filters.order != Order.USEFUL:  # a doubtful pair is open whatever else is settled
        return records.exclude(Exists(decided.filter(verdict__in=[Verdict.ACCEPT, Verdict.NO_PARTNER])))
    return records


def _few_decided(linkage: Linkage, filters: Filters) -> list[int] | None:
    """The only records that the filters can show, if reading them all is quicker than going through the order."""
    if filters.show not in (Show.DECIDED, Show.OUTDATED):
        return None
    decided = Standing.objects.filter(record_dataset=linkage.left, partner_dataset=linkage.other)
    if filters.show == Show.OUTDATED:
        decided = decided.filter(outdated=True)
    keys = list(decided.values_list("record", flat=True).distinct()[:FEW])
    return keys if len(keys) < FEW else None


def _by_score(linkage: Linkage, filters: Filters, wanted: QuerySet[Record], few: list[int] | None) -> Iterator[int]:
    listed = scores(linkage, linkage.run_id).filter(Exists(wanted.filter(pk=OuterRef("left"))))
    if few is not None:
        listed = listed.filter(left__in=few)
    if filters.order == Order.USEFUL and filters.show == Show.OPEN:
        listed = listed.filter(ask__isnull=False, status=PROPOSED).order_by("ask")
    else:
        undecided = Q(status=PROPOSED) if filters.show == Show.OPEN else Q()
        listed = listed.filter(undecided, rank=1).order_by("-probability", "left_id")
    return iter(dict.fromkeys(listed.values_list("left", flat=True)[:LOOK_AHEAD]))


def _columns(dataset: Dataset, roles: tuple[Role, ...]) -> tuple[int, ...]:
    return tuple(dataset.roles.index(role) for role in roles if role in dataset.roles)


@lru_cache(maxsize=8)
def _sorted_keys(dataset: Dataset, version: int, columns: tuple[int, ...]) -> np.ndarray:
    """Blank cells last. The database cannot sort by a cell without parsing every record for each request."""
    records = dataset.records.order_by("source_id")
    if not columns:
        return np.array(records.values_list("pk", flat=True))

    def spelling(cells: list[str]) -> list[tuple[bool, str]]:
        texts = (unicodedata.normalize("NFKC", "".join(cells[at : at + 1])).strip().casefold() for at in columns)
        return [(not text, text) for text in texts]

    rows = [(spelling(cells), key) for key, cells in records.values_list("pk", "cells").iterator()]
    return np.array([key for _, key in sorted(rows, key=lambda row: row[0])])
