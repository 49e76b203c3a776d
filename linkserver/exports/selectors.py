"""A linkage's pairs and decisions as linkage_core's writers take them, read a few thousand at a time."""

from collections.abc import Collection, Iterator
from heapq import merge
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from linkage_core.exports.content import Item, Pair, Status
from linkage_core.exports.decisions import Decided
from linkserver.datasets.models import Dataset, Record
from linkserver.decisions.models import Standing, Verdict
from linkserver.decisions.selectors import history, standings
from linkserver.linking.models import Linkage, Score
from linkserver.linking.selectors import PROPOSED, scores

BATCH = 2000
STATUSES: dict[str, Status] = {
    Verdict.ACCEPT: Status.ACCEPTED,
    Verdict.REJECT: Status.REJECTED,
    Verdict.RELATED: Status.RELATED,
    Verdict.NO_PARTNER: Status.NO_PARTNER,
}

Keyed = Iterator[tuple[int, Pair]]  # after the key of the pair's first record, in the order of those


def item(record: Record, dataset: Dataset) -> Item:
    return Item(record.source_id, record.heading(dataset), record.cells)


def proposals(linkage: Linkage, least: float | None) -> QuerySet[Score]:
    if least is None:
        return Score.objects.none()
    listed = scores(linkage, linkage.run_id).filter(status=PROPOSED, probability__gte=least)
    return listed.filter(left__retired=False, right__retired=False)


def in_force(decided: QuerySet[Standing], verdicts: Collection[str]) -> QuerySet[Standing]:
    """A pair is no link any more once a newer export has dropped one of its records."""
    return decided.filter(verdict__in=verdicts, record__retired=False).exclude(partner__retired=True)


def pairs(linkage: Linkage, verdicts: Collection[str], least: float | None, explained: bool = False) -> Iterator[Pair]:
    """Left record by left record: its decisions, then its proposals from the likeliest."""
    decided = _decided(in_force(standings(linkage.left, linkage.other), verdicts), linkage, explained=explained)
    proposed = _proposed(linkage, least, explained=explained)
    yield from map(itemgetter(1), merge(decided, proposed, key=itemgetter(0)))
    if linkage.right and Verdict.NO_PARTNER in verdicts:
        alone = in_force(standings(linkage.right, linkage.left), [Verdict.NO_PARTNER])
        yield from (pair._replace(left=None, right=pair.left) for _, pair in _decided(alone, linkage, turned=True))


def linked_records(linkage: Linkage, turned: bool, least: float | None) -> Iterator[tuple[Item, list[Pair]]]:
    """Every record of the left dataset, or if `turned` of the right one, with the pairs that start from it."""
    own, other = _datasets(linkage, turned)
    decided = Standing.objects.filter(record_dataset=own, partner_dataset=other)
    sources = [_decided(in_force(decided, [Verdict.ACCEPT, Verdict.NO_PARTNER]), linkage, turned)]
    # A pair of duplicates is stored once, and belongs in the rows of both its records.
    sources += [_proposed(linkage, least, way) for way in ([turned] if linkage.right else [False, True])]
    groups = groupby(merge(*sources, key=itemgetter(0)), itemgetter(0))
    waiting = next(groups, None)
    for record in own.records.filter(retired=False).order_by("pk").iterator(BATCH):
        found = []
        if waiting and waiting[0] == record.pk:
            found, waiting = [pair for _, pair in waiting[1]], next(groups, None)
        yield item(record, own), sorted(found, key=lambda pair: -2 if pair.probability is None else -pair.probability)


def decisions(linkage: Linkage) -> Iterator[Decided]:
    outdated = Exists(Standing.objects.filter(decision=OuterRef("pk"), outdated=True))
    rows = history(linkage.left, linkage.other).annotate(outdated=outdated).select_related("left", "right", "user")
    for row in rows.order_by("pk").iterator(BATCH):
        turned = row.left_dataset_id != linkage.left_id
        own, other = _datasets(linkage, turned)
        one = Decided(
            row.left.source_id,
            row.right.source_id if row.right else None,
            row.verdict,
            row.decided_by,
            row.decided_at,
            row.note,
            outdated=row.outdated,
            left_title=row.left.heading(own),
            right_title=row.right.heading(other) if row.right else None,
            batch=str(row.batch) if row.batch else None,
            batch_kind=row.batch_kind,
        )
        yield one.swapped() if turned else one


def batches(rows: Iterator[Any]) -> Iterator[list[Any]]:
    return iter(lambda: list(islice(rows, BATCH)), [])


def _datasets(linkage: Linkage, turned: bool) -> tuple[Dataset, Dataset]:
    return (linkage.other, linkage.left) if turned else (linkage.left, linkage.other)


def _decided(decided: QuerySet[Any], linkage: Linkage, turned: bool = False, explained: bool = False) -> Keyed:
    own, other = _datasets(linkage, turned)
    rows = decided.select_related("record", "partner", "decision__user").order_by("record_id", "partner_id")
    if explained:
        scored = Score.objects.filter(run=linkage.run_id or 0, left=OuterRef("record"), right=OuterRef("partner"))
        rows = rows.annotate(evidence=Subquery(scored.values("evidence")))
    for row in rows.iterator(BATCH):
        evidence = getattr(row, "evidence", None)
        yield (
            row.record_id,
            Pair(
                item(row.record, own),
                row.partner and item(row.partner, other),
                STATUSES[row.verdict],
                decided_by=row.decision.decided_by,
                decided_at=row.decision.decided_at,
                note=row.decision.note,
                outdated=row.outdated,
                in_bulk=row.decision.in_bulk,
                evidence=Score(run_id=linkage.run_id or 0, evidence=evidence).aligned_terms(linkage)
                if evidence
                else (),
            ),
        )


def _proposed(linkage: Linkage, least: float | None, turned: bool = False, explained: bool = False) -> Keyed:
    rows = proposals(linkage, least).select_related("left", "right")
    for row in rows.order_by(*(("right_id", "left_id") if turned else ("left_id", "rank"))).iterator(BATCH):
        left, right = item(row.left, linkage.left), item(row.right, linkage.other)
        if turned:
            yield row.right_id, Pair(right, left, Status.UNREVIEWED, row.probability)
        else:
            evidence = row.aligned_terms(linkage) if explained else ()
            yield row.left_id, Pair(left, right, Status.UNREVIEWED, row.probability, evidence=evidence)
