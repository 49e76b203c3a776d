"""What the decisions so far come to."""

from typing import TypedDict

from django.db.models import F, Q, QuerySet

from linkserver.datasets.models import Dataset
from linkserver.decisions.models import Decision, Standing, Verdict


class Labels(TypedDict):
    """Plain JSON values, in the users' own ids."""

    pairs: list[tuple[str, str, bool]]
    no_partner: list[str]


def standings(left: Dataset, right: Dataset) -> QuerySet[Standing]:
    """The verdicts in force from one dataset to another. Within one dataset each pair comes once, smaller id first."""
    found = Standing.objects.filter(record_dataset=left, partner_dataset=right).exclude(verdict=Verdict.UNDO)
    if left == right:
        return found.filter(partner=None) | found.filter(record__source_id__lt=F("partner__source_id"))
    return found


def labels(left: Dataset, right: Dataset) -> Labels:
    """What a model may learn from. “Related” is no label: such a pair is neither the same nor a mistake."""
    rows = list(standings(left, right).values_list("record__source_id", "partner__source_id", "verdict"))
    return {
        "pairs": [(a, b, said == Verdict.ACCEPT) for a, b, said in rows if said in (Verdict.ACCEPT, Verdict.REJECT)],
        "no_partner": [a for a, _, said in rows if said == Verdict.NO_PARTNER],
    }


def history(left: Dataset, right: Dataset) -> QuerySet[Decision]:
    """Every decision between two datasets, in either direction, undone ones too."""
    return Decision.objects.filter(
        Q(left_dataset=left, right_dataset=right) | Q(left_dataset=right, right_dataset=left)
    )
