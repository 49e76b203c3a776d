from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction

from linkserver.datasets.models import Record
from linkserver.decisions.models import Decision, Standing, Verdict
from linkserver.decisions.services import append_decision
from linkserver.linking.models import Linkage
from linkserver.linking.services import take_in_decision
from linkserver.web.errors import Conflict

LONGEST_NOTE = 10_000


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


class Receipt(NamedTuple):
    decision: Decision
    caught_up: bool  # nothing else was decided on the record since the page was read


@transaction.atomic
def decide_from_page(
    user: User, linkage: Linkage, left: Record, right: Record | None, verdict: Verdict, seen: int, note: str
) -> Receipt:
    """A page sends a decision again until it hears back, so one that is already in force is no conflict."""
    since = Standing.objects.filter(record=left, partner_dataset=linkage.other, decision_id__gt=seen)
    try:
        decision = decide(user, linkage, left, right, verdict, seen, note)
    except Conflict:
        said = since.filter(partner=right, verdict=verdict, decision__user=user, decision__note=note)
        same = said.filter(decision__batch=None).first()
        if same is None:
            raise
        decision = same.decision
    return Receipt(decision, not since.exclude(decision=decision).exclude(verdict=Verdict.UNDO).exists())
