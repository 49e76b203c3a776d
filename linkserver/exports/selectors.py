"""A linkage's pairs as linkage_core's writers take them. It reads plain values, since models are slow to make."""

from collections.abc import Collection, Iterator, Sequence
from heapq import merge
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery, Value
from django.db.models.lookups import Exact

from linkage_core.exports.content import Item, Pair, Status
from linkserver.datasets.models import Dataset
from linkserver.decisions.models import BatchKind, Standing, Verdict
from linkserver.decisions.selectors import authorship, standings
from linkserver.linking.evidence import unpack
from linkserver.linking.models import Linkage, Score
from linkserver.linking.selectors import PROPOSED, scores

BATCH = 2000
STATUSES: dict[str, Status] = {
    Verdict.ACCEPT: Status.ACCEPTED,
    Verdict.REJECT: Status.REJECTED,
    Verdict.RELATED: Status.RELATED,
    Verdict.NO_PARTNER: Status.NO_PARTNER,
}
_NO_EVIDENCE = Value(b"")

Keyed = Iterator[tuple[int, Pair]]  # after the key of the pair's first record, in the order of those


def columns_of(*records: str) -> list[str]:
    """What `item` needs, of each of some foreign keys."""
    return [f"{record}__{column}" for record in records for column in ("source_id", "cells")]


def item(dataset: Dataset, source_id: str, cells: Sequence[str]) -> Item:
    return Item(source_id, dataset.heading(source_id, cells), cells)


def datasets_of(linkage: Linkage, turned: bool) -> tuple[Dataset, Dataset]:
    return (linkage.other, linkage.left) if turned else (linkage.left, linkage.other)


def proposals(linkage: Linkage, least: float | None) -> QuerySet[Any]:
    if least is None:
        return Score.objects.none()
    listed = scores(linkage, linkage.run_id).filter(status=PROPOSED, probability__gte=least)
    return listed.filter(left__retired=False, right__retired=False)


def in_force(decided: QuerySet[Standing], verdicts: Collection[str]) -> QuerySet[Standing]:
    """A pair is no link any more once a newer export has dropped one of its records."""
    return decided.filter(verdict__in=verdicts, record__retired=False).exclude(partner__retired=True)


def pairs(linkage: Linkage, verdicts: Collection[str], least: float | None, explained: bool = False) -> Iterator[Pair]:
    """Left record by left record: its decisions, then its proposals from the likeliest."""
    explained = explained and linkage.run_id in linkage.current_runs
    decided = _decided(in_force(standings(linkage.left, linkage.other), verdicts), linkage, explained=explained)
    proposed = _proposed(linkage, least, explained=explained)
    yield from map(itemgetter(1), merge(decided, proposed, key=itemgetter(0)))
    if linkage.right and Verdict.NO_PARTNER in verdicts:
        alone = in_force(standings(linkage.right, linkage.left), [Verdict.NO_PARTNER])
        yield from (pair._replace(left=None, right=pair.left) for _, pair in _decided(alone, linkage, turned=True))


def linked_records(linkage: Linkage, turned: bool, least: float | None) -> Iterator[tuple[Item, list[Pair]]]:
    """Every record of the left dataset, or if `turned` of the right one, with the pairs that start from it."""
    own, other = datasets_of(linkage, turned)
    decided = Standing.objects.filter(record_dataset=own, partner_dataset=other)
    sources = [_decided(in_force(decided, [Verdict.ACCEPT, Verdict.NO_PARTNER]), linkage, turned)]
    # A pair of duplicates is stored once, and belongs in the rows of both its records.
    sources += [_proposed(linkage, least, way) for way in ([turned] if linkage.right else [False, True])]
    groups = groupby(merge(*sources, key=itemgetter(0)), itemgetter(0))
    waiting = next(groups, None)
    for key, *record in own.records.current().order_by("pk").values_list("pk", "source_id", "cells").iterator(BATCH):
        found = []
        if waiting and waiting[0] == key:
            found, waiting = [pair for _, pair in waiting[1]], next(groups, None)
        yield item(own, *record), sorted(found, key=lambda pair: -2 if pair.probability is None else -pair.probability)


def _decided(decided: QuerySet[Any], linkage: Linkage, turned: bool = False, explained: bool = False) -> Keyed:
    own, other = datasets_of(linkage, turned)
    scored = linkage.scores.filter(left=OuterRef("record"), right=OuterRef("partner"))
    evidence = Subquery(scored.values("evidence")) if explained else _NO_EVIDENCE
    in_bulk = Exact(F("decision__batch_kind"), BatchKind.BULK)
    about = *authorship("decision__"), "decision__note", "outdated", in_bulk
    rows = decided.order_by("record_id", "partner_id")
    rows = rows.values_list("record", *columns_of("record", "partner"), evidence, "verdict", *about)
    for key, own_id, own_cells, other_id, other_cells, *said in rows.iterator(BATCH):
        packed, verdict, by, at, note, outdated, unseen = said
        items = item(own, own_id, own_cells), other_id and item(other, other_id, other_cells)
        terms = unpack(packed, own.columns, other.columns) if packed else ()
        yield key, Pair(*items, STATUSES[verdict], None, by, at, note, outdated, unseen, terms)


def _proposed(linkage: Linkage, least: float | None, turned: bool = False, explained: bool = False) -> Keyed:
    own, other = datasets_of(linkage, turned)
    sides = ("right", "left") if turned else ("left", "right")
    rows = proposals(linkage, least).order_by(f"{sides[0]}_id", "left_id", "rank")
    rows = rows.values_list(sides[0], *columns_of(*sides), "probability", "evidence" if explained else _NO_EVIDENCE)
    for key, own_id, own_cells, other_id, other_cells, probability, packed in rows.iterator(BATCH):
        items = item(own, own_id, own_cells), item(other, other_id, other_cells)
        terms = unpack(packed, own.columns, other.columns) if packed else ()
        yield key, Pair(*items, Status.UNREVIEWED, probability, evidence=terms)
