"""A run's links under REST's filters, each narrowed down by an index before any status is worked out."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet

from linkserver.datasets.models import Dataset
from linkserver.decisions.models import Verdict
from linkserver.linking.models import Linkage, Publication
from linkserver.linking.selectors import PROPOSED, STATUSES, from_left, on_the_right, scores, touched, with_change_times


def filtered(linkage: Linkage, run: int | None, **lookups: Any) -> QuerySet[Any]:
    def called(dataset: Dataset, source_id: str) -> QuerySet[Any]:
        return dataset.records.filter(source_id=source_id).values("pk")[:1]

    listed = with_change_times(scores(linkage, run), linkage)
    if left := lookups.pop("left_id", None):
        listed = listed.filter(left=called(linkage.left, left))
    if right := lookups.pop("right_id", None):
        listed = listed.filter(on_the_right(linkage, called(linkage.other, right)))
    if either := lookups.pop("record_id", None):
        listed = listed.filter(
            Q(left=called(linkage.left, either)) | on_the_right(linkage, called(linkage.other, either))
        )
    if (statuses := lookups.get("status__in")) and PROPOSED not in statuses:
        listed = listed.filter(left__in=_may_have(linkage, statuses))
    if since := lookups.get("changed_at__gte"):
        listed = listed.filter(_may_have_changed(linkage, since))
    return listed.filter(**lookups)


def _may_have(linkage: Linkage, statuses: Sequence[str]) -> QuerySet[Any]:
    verdicts = [verdict for verdict, status in STATUSES.items() if status in statuses]
    if Verdict.REJECT in verdicts:
        return touched(linkage, verdict__in=[*verdicts, Verdict.NO_PARTNER])
    return from_left(linkage).filter(verdict__in=verdicts).values("record")  # a union would be read to its end


def _may_have_changed(linkage: Linkage, since: datetime) -> Q:
    earlier = Publication.objects.filter(linkage=linkage, published_at__lt=since).order_by("last_link").last()
    if earlier is None:
        return Q()
    added = linkage.links.filter(pk__gt=earlier.last_link).values("left")
    return Q(left__in=touched(linkage, decision__created_at__gte=since).union(added))
