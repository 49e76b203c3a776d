"""What the decisions so far come to."""

from collections.abc import Collection
from typing import TypedDict

from django.db.models import F, Max, Q, QuerySet, Value
from django.db.models.functions import Coalesce, NullIf

from linkserver.datasets.models import Dataset
from linkserver.decisions.models import Decision, Standing, Verdict


class Labels(TypedDict):
    """Plain JSON values, in the users' own ids."""

    pairs: list[tuple[str, str, bool]]
    no_partner: list[str]
    related: list[tuple[str, str]]  # no label: such a pair is neither the same nor a mistake
    # No labels either. Nobody compared a batch's pairs, and one split's hundreds of rejections would swamp the others.
    unseen: list[tuple[str, str, bool]]
    right_no_partner: list[str]  # said in a linkage that runs the other way


def standings(left: Dataset, right: Dataset) -> QuerySet[Standing]:
    """The verdicts in force from one dataset to another. Within one dataset each pair comes once, smaller id first."""
    found = Standing.objects.filter(record_dataset=left, partner_dataset=right).exclude(verdict=Verdict.UNDO)
    if left == right:
        return found.filter(partner=None) | found.filter(record__source_id__lt=F("partner__source_id"))
    return found


def seen_standings(left: Dataset, right: Dataset) -> QuerySet[Standing]:
    """Those on pairs that somebody has looked at."""
    return standings(left, right).filter(decision__batch=None)


def labels(left: Dataset, right: Dataset) -> Labels:
    """Of current records. A model may learn from `pairs` and `no_partner`."""
    current = standings(left, right).exclude(record__retired=True).exclude(partner__retired=True)
    found = list(current.values_list("record__source_id", "partner__source_id", "verdict", "decision__batch"))
    rows = [(a, b, said) for a, b, said, batch in found if not batch]
    alone = standings(right, left).filter(verdict=Verdict.NO_PARTNER, record__retired=False)
    return {
        "pairs": [(a, b, said == Verdict.ACCEPT) for a, b, said in rows if said in (Verdict.ACCEPT, Verdict.REJECT)],
        "no_partner": [a for a, _, said in rows if said == Verdict.NO_PARTNER],
        "related": [(a, b) for a, b, said in rows if said == Verdict.RELATED],
        "unseen": [(a, b, said == Verdict.ACCEPT) for a, b, said, batch in found if batch],
        "right_no_partner": list(alone.values_list("record__source_id", flat=True)),
    }


def history(left: Dataset, right: Dataset) -> QuerySet[Decision]:
    """Every decision between two datasets, in either direction, undone ones too."""
    return Decision.objects.filter(
        Q(left_dataset=left, right_dataset=right) | Q(left_dataset=right, right_dataset=left)
    )


def authorship(prefix: str = "") -> tuple[Coalesce, Coalesce]:
    """`Decision.decided_by` and `decided_at`, for a query."""
    by = Coalesce(NullIf(f"{prefix}original_user", Value("")), f"{prefix}user__username")
    return by, Coalesce(f"{prefix}original_time", f"{prefix}created_at")


def last_decisions(records: Collection[int]) -> dict[int, int]:
    """For each record, the latest decision that bears on it, or 0: what a page that shows it has seen."""
    latest = Standing.objects.filter(record__in=records).values_list("record").annotate(Max("decision"))
    return dict.fromkeys(records, 0) | dict(latest)
