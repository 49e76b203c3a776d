"""Merging decisions that were made elsewhere into the history."""

from collections.abc import Hashable, Sequence
from operator import attrgetter

from django.contrib.auth.models import User
from django.db import transaction

from linkserver.accounts.permissions import require
from linkserver.datasets.models import Dataset
from linkserver.decisions.models import Decision, Standing, Verdict
from linkserver.decisions.selectors import authorship, history
from linkserver.decisions.services import lock_records

BATCH = 2000
Place = tuple[int, int, int | None]  # a record, its partner's dataset, and its partner
_IDENTIFYING = attrgetter("left_id", "right_id", "verdict", "note", "decided_by", "decided_at")


@transaction.atomic
def merge_decisions(user: User, left: Dataset, right: Dataset, incoming: Sequence[tuple[Decision, bool]]) -> int:
    """Takes unsaved decisions, each with whether it is outdated, and returns how many were new.

    As when deciding, the newest word wins: on a pair, and between “no partner” and an accepted link.
    """
    require(user, "decisions.add_decision")
    lock_records({key for one, _ in incoming for key in (one.left_id, one.right_id) if key})
    fresh = {_identity(*_IDENTIFYING(one)): (one, outdated) for one, outdated in incoming}
    for known in history(left, right).values_list("left", "right", "verdict", "note", *authorship()).iterator():
        fresh.pop(_identity(*known), None)
    Decision.objects.bulk_create([one for one, _ in fresh.values()], BATCH)

    stored = Standing.objects.filter(decision__in=history(left, right)).select_related("decision")
    standing = {(row.record_id, row.partner_dataset_id, row.partner_id): row.decision for row in stored}
    changed: dict[Place, Standing] = {}

    def stand(decision: Decision, outdated: bool = False) -> None:
        for row in Standing.of(decision, outdated):
            place = row.record_id, row.partner_dataset_id, row.partner_id
            standing[place], changed[place] = decision, row

    for one, outdated in fresh.values():
        before = standing.get((one.left_id, one.right_dataset_id, one.right_id))
        if before is None or before.decided_at <= one.decided_at:
            stand(one, outdated)
    # Links are undone first, so that one which a later “no partner” has overruled overrules nothing itself.
    accepted = [place for place, decision in standing.items() if decision.verdict == Verdict.ACCEPT]
    for losing in (Verdict.ACCEPT, Verdict.NO_PARTNER):
        for place in accepted:
            link, alone = standing[place], standing.get((*place[:2], None))
            if alone and (link.verdict, alone.verdict) == (Verdict.ACCEPT, Verdict.NO_PARTNER):
                loser = link if alone.decided_at > link.decided_at else alone
                if loser.verdict == losing:
                    stand(_undo(user, loser))
    Standing.save_all(changed.values())
    return len(fresh)


def _identity(left: int, right: int | None, *said: Hashable) -> Hashable:
    return frozenset([left, right]), said


def _undo(user: User, one: Decision) -> Decision:
    about = {name: getattr(one, name) for name in ("left_id", "right_id", "left_dataset_id", "right_dataset_id")}
    return Decision.objects.create(**about, verdict=Verdict.UNDO, user=user)
