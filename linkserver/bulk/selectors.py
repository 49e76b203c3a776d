from collections import Counter
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet
from django.db.models.expressions import RawSQL

from linkage_core.evaluation.audit import Interval, precision_of_rest
from linkserver.bulk.models import Acceptance, DrawnLink
from linkserver.database import among
from linkserver.decisions.models import BatchKind, Decision, Verdict
from linkserver.decisions.selectors import history
from linkserver.linking import summaries
from linkserver.linking.models import Linkage
from linkserver.linking.selectors import PROPOSED, STATUSES, touched, with_decisions

THRESHOLDS = range(50, 100)  # percent
# It leaps from each batch to the next along an index, where DISTINCT would read every decision.
_FIRST_OF_EACH_BATCH = """
WITH RECURSIVE bulk AS NOT MATERIALIZED (
    SELECT batch, left_dataset_id AS a, right_dataset_id AS b, id FROM decisions_decision WHERE batch_kind = 'bulk'
), first AS (
    (SELECT * FROM bulk ORDER BY batch, a, b, id LIMIT 1)
    UNION ALL
    SELECT next.* FROM first, LATERAL (
        SELECT * FROM bulk WHERE (batch, a, b) > (first.batch, first.a, first.b) ORDER BY batch, a, b, id LIMIT 1
    ) AS next
)
SELECT id FROM first
"""


class Audit(NamedTuple):
    """Of a sample that has been checked to its end."""

    right: int
    waiting: int  # the links that are still undecided
    interval: Interval | None  # if there are any


class PastBatch(NamedTuple):
    first: Decision
    in_force: int
    acceptance: Acceptance | None  # none if the decisions were imported, or made in another linkage


def histogram(linkage: Linkage) -> dict[int, int]:
    """How many undecided matches there are at each percent."""
    counts = summaries.Summaries(linkage).counts(summaries.likely)
    return {percent: counts.get(str(percent), 0) for percent in THRESHOLDS}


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
    # Every link was undecided when it was drawn, so only the sample and those decided on since need reading.
    in_sample = Q(place__lte=acceptance.sample_size)
    since = among("left", touched(acceptance.linkage, decision__created_at__gte=acceptance.created_at))
    links = drawn_links(acceptance).filter(in_sample | since).annotate(sampled=in_sample).order_by()
    counts: Counter[str] = Counter()
    for sampled, status, in_bulk, count in links.values_list("sampled", "status", "in_bulk").annotate(Count("place")):
        counts["decided"] += count * (status != PROPOSED)
        if status != PROPOSED and not in_bulk:
            wrong = count * (status != STATUSES[Verdict.ACCEPT])
            counts.update(checked=count, wrong=wrong, sampled=count * sampled, wrong_in_sample=wrong * sampled)
    if counts["sampled"] < acceptance.sample_size:
        return None
    waiting = acceptance.size - counts.pop("decided")
    interval = precision_of_rest(acceptance.size, **counts) if waiting else None
    return Audit(counts["sampled"] - counts["wrong_in_sample"], waiting, interval)


def bulk_decisions(linkage: Linkage) -> QuerySet[Decision]:
    return history(linkage.left, linkage.other).filter(batch__isnull=False, batch_kind=BatchKind.BULK)


def past_batches(linkage: Linkage) -> list[PastBatch]:
    """The newest first. They are read from the decisions, which outlast linkages and travel between servers."""
    firsts = bulk_decisions(linkage).filter(pk__in=RawSQL(_FIRST_OF_EACH_BATCH, [])).select_related("user")
    in_force = summaries.Summaries(linkage).counts(summaries.in_bulk)
    acceptances: dict[Any, Acceptance] = {one.batch: one for one in linkage.acceptances.all()}
    newest_first = {first.batch: first for first in sorted(firsts, key=lambda first: first.decided_at, reverse=True)}
    return [PastBatch(first, in_force.get(str(key), 0), acceptances.get(key)) for key, first in newest_first.items()]
