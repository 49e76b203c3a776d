"""Many decisions made by one action, and undone by one."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from linkserver.accounts.permissions import require
from linkserver.decisions.models import CONTRARY, BatchKind, Decision, Standing, Verdict
from linkserver.decisions.services import lock_records

_APPEND = """
WITH made AS (
    INSERT INTO decisions_decision (
        left_id, right_id, left_dataset_id, right_dataset_id, verdict, batch, batch_kind, note,
        user_id, created_at, original_user
    )
    SELECT *, %s, %s, '' FROM unnest(
        %s::bigint[], %s::bigint[], %s::bigint[], %s::bigint[], %s::text[], %s::uuid[], %s::text[], %s::text[]
    )
    RETURNING *
)
INSERT INTO decisions_standing (record_id, record_dataset_id, partner_id, partner_dataset_id, decision_id, verdict)
SELECT left_id, left_dataset_id, right_id, right_dataset_id, id, verdict FROM made
UNION ALL
SELECT right_id, right_dataset_id, left_id, left_dataset_id, id, verdict FROM made WHERE right_id IS NOT NULL
ON CONFLICT (record_id, partner_dataset_id, partner_id)
DO UPDATE SET decision_id = excluded.decision_id, verdict = excluded.verdict, outdated = false
"""


class Entry(NamedTuple):
    """A decision that is yet to be made."""

    left: int
    right: int | None
    left_dataset: int
    right_dataset: int
    verdict: str
    batch: UUID | None
    batch_kind: str
    note: str = ""

    @property
    def records(self) -> frozenset[int]:
        return frozenset(filter(None, self[:2]))


def append_entries(user: User, entries: Sequence[Entry]) -> None:
    """Each replaces whatever stands on its pair, so the caller locks the records and looks first."""
    require(user, "decisions.add_decision")
    if entries:
        with connection.cursor() as cursor:
            cursor.execute(_APPEND, [user.pk, timezone.now(), *map(list, zip(*entries, strict=True))])


def still_in_force(decisions: QuerySet[Decision]) -> QuerySet[Decision]:
    return decisions.filter(pk__in=Standing.objects.filter(decision__in=decisions).values("decision"))


@transaction.atomic
def undo_decisions(user: User, decisions: QuerySet[Decision], undoing: UUID) -> int:
    """Put back what stood before some decisions of one batch. A pair that has been decided on since is left alone.

    A verdict that comes back rejoins its own batch, so a link that nobody has seen stays known as such.
    Returns how many were undone.
    """
    records = {key for pair in decisions.values_list("left", "right") for key in pair if key}
    lock_records(records)
    undone = [Entry(*row) for row in still_in_force(decisions).values_list(*Entry._fields)]
    if not undone:
        return 0
    before, reached = {}, set()
    earlier = Decision.objects.filter(Q(right=None) | Q(right__in=records), left__in=records)
    earlier = earlier.order_by(Coalesce("original_time", "created_at"), "pk")
    for one in map(Entry._make, earlier.values_list(*Entry._fields)):
        if one.batch == undone[0].batch:
            reached.add(_place(one))
        elif _place(one) not in reached:
            before[_place(one)] = one

    returning = {key for place in reached & before.keys() for key in before[place].records}
    staying = Standing.objects.filter(record__in=returning).exclude(decision__in=decisions)
    said = set(staying.values_list("record", "partner_dataset", "verdict"))

    def overtaken(one: Entry) -> bool:
        """The newest word wins between “no partner” and an accepted link."""
        contrary = CONTRARY.get(one.verdict)
        return not said.isdisjoint([(one.left, one.right_dataset, contrary), (one.right, one.left_dataset, contrary)])

    def restored(one: Entry) -> Entry:
        was = before.get(_place(one))
        if was and was.verdict != Verdict.UNDO and not overtaken(was):
            return was
        return one._replace(verdict=Verdict.UNDO, batch=undoing, batch_kind=BatchKind.UNDO, note="")

    append_entries(user, list(map(restored, undone)))
    return len(undone)


def _place(one: Entry) -> tuple[frozenset[int], frozenset[int]]:
    return one.records, frozenset([one.left_dataset, one.right_dataset])
