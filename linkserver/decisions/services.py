from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from linkage_core.errors import InputError, gettext_noop
from linkserver.accounts.permissions import require
from linkserver.datasets.models import Dataset, Record
from linkserver.decisions.models import CONTRARY, Decision, Standing, Verdict
from linkserver.web.errors import Conflict


@transaction.atomic
def append_decision(
    user: User, record: Record, among: Dataset, partner: Record | None, verdict: Verdict, seen: int | None, note: str
) -> Decision:
    """`seen` is the last decision that the user knew of: 0 for none, None to skip the check.

    The newest word wins: “no partner” undoes the record's accepted links, and accepting a link undoes “no partner”.
    """
    require(user, "decisions.add_decision")
    if verdict == Verdict.NO_PARTNER:
        partner = None
    elif partner is None and verdict != Verdict.UNDO:
        raise InputError(gettext_noop("This verdict needs two records."))
    if partner == record:
        raise InputError(gettext_noop("A record cannot be linked to itself."))

    bearing = _lock_what_bears_on(record, among, partner)
    if seen is not None and any(standing.decision_id > seen for standing in bearing):
        raise Conflict(gettext_noop("Someone has decided on this record since you last saw it. Nothing was changed."))

    in_force = [standing for standing in bearing if standing.verdict != Verdict.UNDO]
    contrary = CONTRARY.get(verdict)
    for standing in in_force:
        if standing.verdict == contrary:
            _append(user, standing.record, standing.partner_dataset_id, standing.partner, Verdict.UNDO)
    if verdict == Verdict.UNDO and in_force and all(standing.partner_id is None for standing in in_force):
        # The pair counts as rejected only because one of its records has no partner.
        return _append(user, in_force[0].record, in_force[0].partner_dataset_id, None, verdict, note)
    return _append(user, record, among.pk, partner, verdict, note)


def lock_records(keys: Collection[int]) -> None:
    """Whoever decides on a record holds its lock, and takes it before any linkage's."""
    list(Record.objects.select_for_update(no_key=True).filter(pk__in=keys).order_by("pk").values_list("pk"))


def _lock_what_bears_on(record: Record, among: Dataset, partner: Record | None) -> list[Standing]:
    """The standings that a decision would replace or contradict."""
    lock_records([record.pk, partner.pk] if partner else [record.pk])
    own = Q(record=record, partner_dataset=among)
    if partner is None:
        bearing = own & (Q(partner=None) | Q(verdict=Verdict.ACCEPT))
    else:
        bearing = own & (Q(partner=None) | Q(partner=partner))
        bearing |= Q(record=partner, partner_dataset=record.dataset_id, partner=None)
    return list(Standing.objects.filter(bearing).order_by("-decision_id"))


def _append(user: User, left: Record, among: int, right: Record | None, verdict: Verdict, note: str = "") -> Decision:
    decision = Decision.objects.create(
        left=left,
        right=right,
        left_dataset_id=left.dataset_id,
        right_dataset_id=among,
        verdict=verdict,
        note=note,
        user=user,
    )
    Standing.save_all(Standing.of(decision))
    return decision
