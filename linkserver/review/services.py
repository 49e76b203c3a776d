from django.contrib.auth.models import User
from django.db import transaction

from linkserver.datasets.models import Record
from linkserver.decisions.models import Decision, Verdict
from linkserver.decisions.services import append_decision
from linkserver.linking.models import Linkage
from linkserver.linking.services import take_in_decision


@transaction.atomic
def decide(
    user: User,
    linkage: Linkage,
    left: Record,
    right: Record | None,
    verdict: Verdict,
    seen: int | None = None,
    note: str = "",
) -> Decision:
    """The one way to decide, for the page and for REST alike."""
    decision = append_decision(user, left, linkage.other, right, verdict, seen, note)
    take_in_decision(user, linkage, [left, right] if right else [left])
    return decision
