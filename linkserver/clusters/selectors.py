from collections import defaultdict
from collections.abc import Collection, Sequence
from hashlib import sha256

from django.db.models import Exists, OuterRef, Q, QuerySet

from linkserver.clusters.models import Regrouping
from linkserver.datasets.models import Record
from linkserver.decisions.models import Standing, Verdict
from linkserver.decisions.selectors import last_decisions, standings
from linkserver.linking.clusters import current_members
from linkserver.linking.models import Linkage
from linkserver.linking.selectors import on_the_right

Groups = Sequence[Sequence[Record]]
WORTH_SUGGESTING = 0.05


def groups_of(linkage: Linkage, records: Collection[int]) -> list[list[Record]]:
    """The clusters that hold these records, and by itself each record that is in none. Each has its `cluster`."""
    members = current_members(linkage)
    fellows = members.filter(number__in=set(members.filter(record__in=records).values_list("number", flat=True)))
    numbers = dict(fellows.values_list("record", "number"))
    groups = defaultdict(list)
    for record in linkage.left.records.current().filter(pk__in={*records, *numbers}).order_by("source_id"):
        record.cluster = numbers.get(record.pk)  # type: ignore[attr-defined]
        groups[numbers.get(record.pk, -record.pk)].append(record)
    return list(groups.values())


def keys_of(groups: Groups) -> list[list[int]]:
    return sorted(sorted(record.pk for record in group) for group in groups)


def fingerprint(groups: Groups) -> str:
    """It changes when the groups do, or when anyone decides on one of their records."""
    latest = last_decisions([record.pk for group in groups for record in group])
    return sha256(repr((keys_of(groups), sorted(latest.items()))).encode()).hexdigest()


def standings_among(linkage: Linkage, records: Collection[int]) -> QuerySet[Standing]:
    decided = standings(linkage.left, linkage.left).filter(record__in=records)
    return decided.filter(Q(partner=None) | Q(partner__in=records))


def denials_among(linkage: Linkage, records: Collection[int]) -> QuerySet[Standing]:
    """What a merge of these records would overrule."""
    return standings_among(linkage, records).exclude(verdict=Verdict.ACCEPT)


def neighbours(linkage: Linkage, members: Collection[int], most: int) -> list[int]:
    """The records outside a cluster that are likeliest to belong in it."""
    scores = linkage.scores.filter(probability__gte=WORTH_SUGGESTING)
    scores = scores.filter(Q(left__in=members) | on_the_right(linkage, members))
    crossing = scores.filter(Q(left__in=members) ^ Q(right__in=members)).order_by("-probability", "left", "right")
    found = (key for pair in crossing.values_list("left", "right")[: 50 * most] for key in pair if key not in members)
    return list(dict.fromkeys(found))


def regroupings(linkage: Linkage) -> QuerySet[Regrouping]:
    """The newest first, each saying whether any of its decisions is still `in_force`."""
    own = Standing.objects.filter(record_dataset=linkage.left, decision__batch=OuterRef("batch"))
    return linkage.regroupings.annotate(in_force=Exists(own)).select_related("user").order_by("-pk")
