from django.db.models import Q, QuerySet

from linkserver.decisions.models import Decision, Standing, Verdict
from linkserver.reimports.models import Change, Reimport


def affected_standings(reimport: Reimport) -> QuerySet[Standing]:
    records = reimport.changes.filter(matters=True).values("record")
    return Standing.objects.filter(Q(record__in=records) | Q(partner__in=records)).exclude(verdict=Verdict.UNDO)


def count_affected_decisions(reimport: Reimport) -> int:
    return affected_standings(reimport).values("decision").distinct().count()


def changes_since(decision_id: int) -> list[Change]:
    """What newer exports have done to a decision's records since it was made."""
    decision = Decision.objects.get(pk=decision_id)
    changes = Change.objects.filter(record__in=[decision.left_id, decision.right_id], matters=True)
    return list(changes.filter(reimport__applied_at__gt=decision.created_at).order_by("pk"))
