"""The groups of duplicates in a dataset, under numbers that outlast the runs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count, groupby
from operator import itemgetter
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from linkage_core.errors import InputError, gettext_noop
from linkserver.database import analyse, copy_rows
from linkserver.datasets.models import Record
from linkserver.linking.models import ClusterMember, Linkage


class Membership(NamedTuple):
    number: int
    current: bool


class Cluster(NamedTuple):
    number: int
    records: list[Record]


def numbered(groups: Sequence[Sequence[int]], before: Mapping[int, Membership], last_number: int) -> list[int]:
    """Each number goes to the group with the most of its records, and any other group gets a new one."""
    shared: Counter[tuple[int, int]] = Counter()
    for at, group in enumerate(groups):
        for was in filter(None, map(before.get, group)):
            # A record that had left the cluster only breaks ties.
            shared[was.number, at] += len(before) if was.current else 1
    numbers: dict[int, int] = {}
    taken = set()
    for number, at in sorted(shared, key=lambda claim: (-shared[claim], claim)):
        if number not in taken and at not in numbers:
            numbers[at] = number
            taken.add(number)
    unused = count(last_number + 1)
    return [numbers.get(at) or next(unused) for at in range(len(groups))]


def store_clusters(linkage: Linkage, groups: Sequence[Sequence[int]]) -> None:
    """`groups` hold records' primary keys. Hold the linkage's lock."""
    members = ClusterMember.objects.filter(linkage=linkage)
    before = {row[0]: Membership(*row[1:]) for row in members.values_list("record", "number", "current")}
    linkage.refresh_from_db(fields=["last_cluster"])
    numbers = numbered(groups, before, linkage.last_cluster)
    now = {key: Membership(was.number, False) for key, was in before.items()}
    now |= {key: Membership(number, True) for group, number in zip(groups, numbers, strict=True) for key in group}
    changed = [key for key, membership in now.items() if membership != before.get(key)]
    members.filter(record__in=[key for key in changed if key in before]).delete()
    columns = {"linkage_id": "bigint", "record_id": "bigint", "number": "integer", "current": "boolean"}
    copy_rows(ClusterMember._meta.db_table, columns, ((linkage.pk, key, *now[key]) for key in changed))
    if len(now) > 2 * len(before):
        analyse(ClusterMember)
    Linkage.objects.filter(pk=linkage.pk).update(last_cluster=max([linkage.last_cluster, *numbers]))


def stored_groups(linkage: Linkage) -> list[list[int]]:
    """As `store_clusters` takes them."""
    members = current_members(linkage).order_by("number", "record_id").values_list("number", "record")
    return [[key for _, key in own] for _, own in groupby(members, itemgetter(0))]


def require_clusters(linkage: Linkage) -> None:
    if linkage.right_id:
        raise InputError(gettext_noop("Only a linkage that finds duplicates in one dataset has clusters."))


def current_members(linkage: Linkage) -> QuerySet[ClusterMember]:
    """A retired record leaves its cluster at once, and a cluster needs two that remain."""
    members = ClusterMember.objects.filter(linkage=linkage, current=True, record__retired=False)
    return members.filter(Exists(members.filter(number=OuterRef("number")).exclude(record=OuterRef("record"))))


def cluster_page(
    linkage: Linkage, after: int, size: int, holding: QuerySet[Record] | None = None
) -> tuple[list[Cluster], int | None]:
    """The first clusters with a number above `after`, and the `after` of the next page if there is one."""
    wanted = current_members(linkage).filter(number__gt=after)
    if holding is not None:
        wanted = wanted.filter(record__in=holding)
    numbers = list(wanted.order_by("number").values_list("number", flat=True).distinct()[: size + 1])
    members = current_members(linkage).filter(number__in=numbers).select_related("record")
    found = [
        Cluster(number, [member.record for member in own])
        for number, own in groupby(members.order_by("number", "record__source_id"), lambda member: member.number)
    ]
    return found[:size], found[size - 1].number if len(found) > size else None
