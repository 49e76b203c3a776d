from collections import Counter
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Coalesce, NullIf

from linkage_core.evaluation.audit import Interval, precision_of_rest
from linkserver.bulk.models import Acceptance, DrawnLink
from linkserver.decisions.models import BatchKind, Decision, Standing, Verdict
from linkserver.decisions.selectors import history
from linkserver.linking.counts import PERCENT, counts_of
from linkserver.linking.models import Linkage
from linkserver.linking.selectors import PROPOSED, STATUSES, proposing, scores, touched, with_decisions

THRESHOLDS = range(50, 100)  # percent


class Audit(NamedTuple):
    """Of a sample that has been checked to its end."""

    right: int
    waiting: int  # the links that are still undecided
    interval: Interval | None  # if there are any


class PastBatch(NamedTuple):
    batch: UUID
    by: str
    at: datetime
    in_force: int
    acceptance: Acceptance | None  # none if the decisions were imported, or made in another linkage


def likely_links(linkage: Linkage) -> QuerySet[Any]:
    """The undecided matches, each with its `percent`."""
    return _matches(linkage).filter(status=PROPOSED, left__retired=False, right__retired=False)


def histogram(linkage: Linkage) -> dict[int, int]:
    """Of `likely_links`: the run's matches, less the few that are decided or have lost a record."""
    left, right = (dataset.records.retired().values("pk") for dataset in (linkage.left, linkage.other))
    affected = _matches(linkage).filter(left__in=touched(linkage).union(left, proposing(linkage, right)))
    gone = affected.filter(~Q(status=PROPOSED) | Q(left__in=left) | Q(right__in=right))
    matches, less = counts_of(linkage)["matches"], dict(gone.values_list("percent").annotate(Count("left")))
    return {percent: max(matches[percent] - less.get(percent, 0), 0) for percent in THRESHOLDS}


def _matches(linkage: Linkage) -> QuerySet[Any]:
    return scores(linkage, linkage.run_id).filter(match=True).annotate(percent=PERCENT).order_by()


def open_acceptance(linkage: Linkage) -> Acceptance | None:
    return linkage.acceptances.filter(finished=False).select_related("job", "user").first()


def drawn_links(acceptance: Acceptance) -> QuerySet[Any]:
    """Each says whether somebody has `checked` it."""
    links = with_decisions(DrawnLink.objects.filter(acceptance=acceptance), acceptance.linkage)
    return links.annotate(checked=~Q(status=PROPOSED) & Q(in_bulk=False)).order_by("place")


def sample(acceptance: Acceptance) -> QuerySet[Any]:
    return drawn_links(acceptance).filter(place__lte=acceptance.sample_size)


def audit(acceptance: Acceptance) -> Audit | None:
    """None while a link of the sample lacks an answer. “Related” and “no partner” count as wrong."""
    links = drawn_links(acceptance).annotate(sampled=Q(place__lte=acceptance.sample_size)).order_by()
    counts: Counter[str] = Counter()
    for sampled, status, in_bulk, count in links.values_list("sampled", "status", "in_bulk").annotate(Count("place")):
        if status == PROPOSED:
            counts["waiting"] += count
        elif not in_bulk:
            wrong = count * (status != STATUSES[Verdict.ACCEPT])
            counts.update(checked=count, wrong=wrong, sampled=count * sampled, wrong_in_sample=wrong * sampled)
    if counts["sampled"] < acceptance.sample_size:
        return None
    waiting = counts.pop("waiting", 0)
    interval = precision_of_rest(acceptance.size, **counts) if waiting else None
    return Audit(counts["sampled"] - counts["wrong_in_sample"], waiting, interval)


def bulk_decisions(linkage: Linkage) -> QuerySet[Decision]:
    return history(linkage.left, linkage.other).filter(batch__isnull=False, batch_kind=BatchKind.BULK)


def past_batches(linkage: Linkage) -> list[PastBatch]:
    """The newest first. They are read from the decisions, which outlast linkages and travel between servers."""
    batches = bulk_decisions(linkage).values_list("batch")
    batches = batches.annotate(
        by=Min(Coalesce(NullIf("original_user", Value("")), "user__username")),
        at=Min(Coalesce("original_time", "created_at")),
        in_force=Count("pk", filter=Exists(Standing.objects.filter(decision=OuterRef("pk")))),
    )
    acceptances: dict[Any, Acceptance] = {one.batch: one for one in linkage.acceptances.all()}
    return [PastBatch._make((*row, acceptances.get(row[0]))) for row in batches.order_by("-at")]
