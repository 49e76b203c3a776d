"""A linkage's left records in each order of the queue."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import numpy as np
from django.db.models import Exists, OuterRef, Q, QuerySet

from linkserver.database import one_of
from linkserver.datasets.indexing import ORDERS, sorted_keys
from linkserver.datasets.models import Record
from linkserver.datasets.searching import candidates, following, holding, strides
from linkserver.decisions.models import Standing, Verdict
from linkserver.linking.models import Linkage
from linkserver.linking.selectors import PROPOSED, from_left, scores
from linkserver.linking.summaries import NONE, Summaries, joined, reviewed, settled, undecided
from linkserver.review.filters import Filters, Order, Show

LOOK_AHEAD = 20  # more than colleagues can claim between our reading and our claiming
FEW = 5000  # records, which are quicker to read all than to come across in the order of their scores


def upcoming(linkage: Linkage, filters: Filters, after: int | None, excluded: Collection[int]) -> Iterator[int]:
    """The keys of the next records. A sorted order goes on from `after`.

    Each refit changes the other orders, so they start at the top and the caller excludes what it has moved past.
    """
    wanted, summaries = _wanted(linkage, filters).exclude(pk__in=excluded), Summaries(linkage)
    possible = _possible(summaries, filters)
    if filters.order in ORDERS:
        closed = summaries.keys(settled) if filters.show == Show.OPEN and summaries.are_kept else NONE
        for stride in strides(_within(following(sorted_keys(linkage.left, filters.order), after), possible)):
            if len(some := stride[~np.isin(stride, closed)]):
                found = set(wanted.filter(one_of("pk", some)).values_list("pk", flat=True))
                yield from (key for key in some.tolist() if key in found)
        return
    listed = _by_score(linkage, filters, wanted)
    parts: Iterable[Q]
    if possible is not None and len(possible) <= FEW:
        parts = [one_of("left", possible)]
    elif (filters.order, filters.show) == (Order.LIKELY, Show.OPEN) and summaries.many_are_reviewed:
        keys = _within(joined(summaries.by_percent(undecided).values()), possible)
        parts = (one_of("left", some) for some in strides(keys))
    else:
        parts = [Q()]
    for part in parts:
        yield from dict.fromkeys(listed.filter(part).values_list("left", flat=True)[:LOOK_AHEAD])


def _wanted(linkage: Linkage, filters: Filters) -> QuerySet[Record]:
    decided = Standing.objects.filter(record=OuterRef("pk"), partner_dataset=linkage.other)
    if filters.show == Show.OUTDATED:  # those that a newer export dropped, too
        return holding(linkage.left.records.filter(Exists(decided.filter(outdated=True))), filters.q)
    records = holding(linkage.left.records.current(), filters.q)
    if filters.show == Show.DECIDED:
        return records.filter(Exists(decided.exclude(verdict=Verdict.UNDO)))
    if filters.show == Show.OPEN and filters.order != Order.USEFUL:  # a doubtful pair is open whatever else is settled
        return records.exclude(Exists(decided.filter(verdict__in=[Verdict.ACCEPT, Verdict.NO_PARTNER])))
    return records


def _possible(summaries: Summaries, filters: Filters) -> np.ndarray | None:
    """The only records that the filters can show, if that is known."""
    found = candidates(summaries.linkage.left, filters.q)
    if filters.show == Show.DECIDED:
        return _within(summaries.keys(reviewed), found)
    if filters.show == Show.OUTDATED:
        doubted = from_left(summaries.linkage).filter(outdated=True).values_list("record", flat=True)
        return _within(np.array(doubted, np.int64), found)
    return found


def _within(keys: np.ndarray, possible: np.ndarray | None) -> np.ndarray:
    return keys if possible is None else keys[np.isin(keys, possible)]


def _by_score(linkage: Linkage, filters: Filters, wanted: QuerySet[Record]) -> QuerySet[Any]:
    listed = scores(linkage, linkage.run_id).filter(Exists(wanted.filter(pk=OuterRef("left"))))
    if filters.show == Show.OPEN:
        listed = listed.filter(status=PROPOSED)
        if filters.order == Order.USEFUL:
            return listed.filter(ask__isnull=False).order_by("ask")
    return listed.filter(rank=1).order_by("-probability", "left_id")
