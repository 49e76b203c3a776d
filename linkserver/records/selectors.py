"""What is known of one record, across every linkage of its dataset."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Q, QuerySet

from linkserver.datasets.models import Dataset, Record
from linkserver.decisions.models import Decision, Standing, Verdict
from linkserver.linking.models import Linkage, Score
from linkserver.linking.selectors import on_the_right


class Partner(NamedTuple):
    record: Record
    decision: Decision | None = None
    score: Score | None = None  # of a likely match that nobody has decided on


class Collection(NamedTuple):
    dataset: Dataset
    partners: list[Partner]
    no_partner: Decision | None
    linkage: Linkage | None  # where the record is reviewed against this collection


def linkages_of(dataset: Dataset) -> list[Linkage]:
    """The newest last."""
    linkages = Linkage.objects.filter(Q(left=dataset) | Q(right=dataset)).exclude(run=None)
    return list(linkages.select_related("left", "right").order_by("pk"))


def collections(record: Record, linkages: Sequence[Linkage]) -> list[Collection]:
    """Each dataset that it has been compared with, and its accepted, related and likely partners there."""
    in_force = Standing.objects.filter(record=record).exclude(verdict=Verdict.UNDO)
    standings = list(in_force.select_related("partner", "partner_dataset", "decision__user").order_by("verdict", "pk"))
    alone = {row.partner_dataset_id: row.decision for row in standings if row.verdict == Verdict.NO_PARTNER}
    decided = {row.partner_id for row in standings}
    partners = [Partner(row.partner, row.decision) for row in standings if row.partner and row.verdict != "reject"]
    partners += [
        partner
        for partner in _likely(record, linkages)
        if partner.record.pk not in decided and partner.record.dataset_id not in alone
    ]
    datasets = {linkage.other if linkage.left_id == record.dataset_id else linkage.left for linkage in linkages}
    reviewed_in = {linkage.other.pk: linkage for linkage in linkages if linkage.left_id == record.dataset_id}
    return [
        Collection(
            dataset,
            [partner for partner in partners if partner.record.dataset_id == dataset.pk],
            alone.get(dataset.pk),
            reviewed_in.get(dataset.pk),
        )
        for dataset in sorted(datasets | {row.partner_dataset for row in standings}, key=lambda dataset: dataset.pk)
    ]


def decisions_on(record: Record) -> QuerySet[Decision]:
    """The newest first."""
    found = Decision.objects.filter(Q(left=record) | Q(right=record))
    return found.select_related("left", "right", "left_dataset", "right_dataset", "user").order_by("-pk")


def _likely(record: Record, linkages: Sequence[Linkage]) -> list[Partner]:
    """Where several linkages propose a partner, the newest speaks."""
    as_left = [linkage.run_id for linkage in linkages if linkage.left_id == record.dataset_id]
    sides = Q(run__in=as_left, left=record)
    for linkage in linkages:
        if linkage.other.pk == record.dataset_id:
            sides |= Q(run=linkage.run_id) & on_the_right(linkage, [record])
    matches = Score.objects.filter(sides, match=True)
    found = {
        score.right if score.left_id == record.pk else score.left: score
        for score in matches.select_related("left", "right").defer("evidence").order_by("run")
    }
    alone = Standing.objects.filter(record__in=found, partner_dataset=record.dataset_id, verdict=Verdict.NO_PARTNER)
    ruled_out = set(alone.values_list("record", flat=True))
    return [
        Partner(partner, score=score)
        for partner, score in sorted(found.items(), key=lambda item: -item[1].probability)
        if partner.pk not in ruled_out and not partner.retired
    ]
