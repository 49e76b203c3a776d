from collections import defaultdict
from collections.abc import Sequence

from django.db.models import F, Q, QuerySet

from linkserver.decisions.models import Standing, Verdict
from linkserver.reimports.models import Change, Reimport


def affected_standings(reimport: Reimport) -> QuerySet[Standing]:
    records = reimport.changes.filter(matters=True).values("record")
    return Standing.objects.filter(Q(record__in=records) | Q(partner__in=records)).exclude(verdict=Verdict.UNDO)


def count_affected_decisions(reimport: Reimport) -> int:
    return affected_standings(reimport).values("decision").distinct().count()


def changes_since(standings: Sequence[Standing]) -> defaultdict[int | None, list[Change]]:
    """By partner: what newer exports have done to the records of each of one record's standings since its decision."""
    keys = {key for standing in standings for key in (standing.record_id, standing.partner_id)}
    changes = Change.objects.filter(record__in=keys, matters=True, reimport__applied_at__isnull=False)
    found: defaultdict[int | None, list[Change]] = defaultdict(list)
    for change in changes.annotate(applied_at=F("reimport__applied_at")).order_by("pk"):
        for one in standings:
            if change.record_id in (one.record_id, one.partner_id) and change.applied_at > one.decision.created_at:
                found[one.partner_id].append(change)
    return found
