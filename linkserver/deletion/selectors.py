from typing import NamedTuple

from django.db.models import Count, Min, Q, QuerySet

from linkserver.datasets.models import Dataset
from linkserver.decisions.models import Decision
from linkserver.linking.models import Linkage


class Between(NamedTuple):
    """Two datasets, the way round that they were first decided on, and how many decisions they have."""

    left: Dataset
    right: Dataset
    decisions: int


def decisions_on(dataset: Dataset) -> QuerySet[Decision]:
    return Decision.objects.filter(Q(left_dataset=dataset) | Q(right_dataset=dataset))


def linkages_of(dataset: Dataset) -> QuerySet[Linkage]:
    return Linkage.objects.filter(Q(left=dataset) | Q(right=dataset)).order_by("pk")


def decisions_by_partner(dataset: Dataset) -> list[Between]:
    ways = decisions_on(dataset).values_list("left_dataset", "right_dataset")
    counts: dict[tuple[int, int], int] = {}
    for left, right, count, _ in ways.annotate(Count("pk"), first=Min("pk")).order_by("first"):
        way = (right, left) if (right, left) in counts else (left, right)
        counts[way] = counts.get(way, 0) + count
    datasets = Dataset.objects.in_bulk({key for way in counts for key in way})
    return [Between(datasets[left], datasets[right], count) for (left, right), count in counts.items()]
