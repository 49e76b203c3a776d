from collections.abc import Collection, Iterable, Sequence
from itertools import product
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from linkage_core.errors import InputError, gettext_noop
from linkserver.accounts.permissions import require
from linkserver.clusters.models import Regrouping
from linkserver.clusters.selectors import Groups, fingerprint, groups_of, keys_of, standings_among
from linkserver.decisions.batches import Entry, append_entries, undo_decisions
from linkserver.decisions.models import BatchKind, Verdict
from linkserver.decisions.selectors import history
from linkserver.decisions.services import lock_records
from linkserver.linking.clusters import require_clusters, store_clusters, stored_groups
from linkserver.linking.models import Linkage
from linkserver.linking.services import take_in_decision
from linkserver.web.errors import Conflict

MOST_PAIRS = 20_000  # that one split rejects


@transaction.atomic
def split_cluster(user: User, linkage: Linkage, leaving: Collection[int], seen: str) -> Regrouping:
    """The records that leave are the same as each other, and differ from every one that stays.

    `seen` is the `fingerprint` of the cluster as the user saw it.
    """
    if not leaving:
        raise InputError(gettext_noop("Choose the records to take out, and leave at least one."))
    groups = _locked_groups(user, linkage, leaving, seen)
    parts = [[record for record in groups[0] if (record.pk in leaving) == leaves] for leaves in (True, False)]
    if len(groups) > 1 or not all(parts):
        raise InputError(gettext_noop("Choose the records to take out, and leave at least one."))
    if len(parts[0]) * len(parts[1]) > MOST_PAIRS:
        raise InputError(gettext_noop("That is too many to take out at once. Choose fewer."))
    regrouping = _regrouping(user, linkage, BatchKind.SPLIT, groups, parts)
    same, different = ([record.pk for record in part] for part in parts)
    _decide(user, regrouping, same, product(same, different))
    return regrouping


@transaction.atomic
def merge_clusters(user: User, linkage: Linkage, records: Collection[int], seen: str) -> Regrouping:
    """These records and all the others of their clusters are the same, whatever was said of them before."""
    groups = _locked_groups(user, linkage, records, seen)
    if len(groups) < 2:
        raise InputError(gettext_noop("Choose at least two clusters or records to merge."))
    merged = sorted((record for group in groups for record in group), key=str)
    regrouping = _regrouping(user, linkage, BatchKind.MERGE, groups, [merged])
    _decide(user, regrouping, [record.pk for record in merged], [])
    return regrouping


@transaction.atomic
def undo_regrouping(user: User, regrouping: Regrouping) -> None:
    """If its clusters have changed since, they stay as they are until the next run has weighed the decisions."""
    require(user, "decisions.add_decision")
    linkage = regrouping.linkage
    decisions = history(linkage.left, linkage.left).filter(batch=regrouping.batch)
    lock_records(regrouping.records)
    if not undo_decisions(user, decisions, uuid4()):
        raise Conflict(gettext_noop("Nothing of this is left to undo."))
    take_in_decision(user, linkage, regrouping.records)
    if keys_of(groups_of(linkage, regrouping.records)) == regrouping.after:
        _show(linkage, regrouping.before)


def _locked_groups(user: User, linkage: Linkage, records: Collection[int], seen: str) -> Groups:
    require(user, "decisions.add_decision")
    require_clusters(linkage)
    lock_records([record.pk for group in groups_of(linkage, records) for record in group])
    groups = groups_of(linkage, records)
    if not groups or fingerprint(groups) != seen:
        raise Conflict(gettext_noop("These records have changed since you saw them. Nothing was changed: look again."))
    return groups


def _regrouping(user: User, linkage: Linkage, kind: BatchKind, before: Groups, after: Groups) -> Regrouping:
    return linkage.regroupings.create(kind=kind, before=keys_of(before), after=keys_of(after), user=user)


def _decide(user: User, regrouping: Regrouping, same: Sequence[int], different: Iterable[tuple[int, int]]) -> None:
    """Links from the first of the `same` to each of the others hold them together in every run."""
    linkage, joined = regrouping.linkage, set(same)
    verdicts = {frozenset([same[0], other]): Verdict.ACCEPT for other in same[1:]}
    verdicts |= dict.fromkeys(map(frozenset, different), Verdict.REJECT)
    standing = standings_among(linkage, regrouping.records)
    for record, partner, verdict, batch in standing.values_list("record", "partner", "verdict", "decision__batch"):
        about = frozenset(filter(None, [record, partner]))
        if about <= joined and len(joined) > 1 and verdict != Verdict.ACCEPT:
            verdicts[about] = Verdict.ACCEPT if partner else Verdict.UNDO
        elif batch is None and about in verdicts and (verdict == Verdict.ACCEPT) == (about <= joined):
            del verdicts[about]  # somebody has said so already, and that keeps their name
    said = linkage.left_id, linkage.left_id
    append_entries(
        user,
        [
            Entry(min(about), max(about) if len(about) > 1 else None, *said, verdict, regrouping.batch, regrouping.kind)
            for about, verdict in verdicts.items()
        ],
    )
    take_in_decision(user, linkage, regrouping.records)
    _show(linkage, regrouping.after)


def _show(linkage: Linkage, groups: Sequence[Sequence[int]]) -> None:
    """Call it after `take_in_decision`, which locks the linkage."""
    moved = {key for group in groups for key in group}
    others = [[key for key in group if key not in moved] for group in stored_groups(linkage)]
    store_clusters(linkage, [group for group in [*others, *groups] if len(group) > 1])
    Linkage.objects.filter(pk=linkage.pk).update(regrouped_at=timezone.now())
