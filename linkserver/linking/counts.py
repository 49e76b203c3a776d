"""What pages say about a whole run. Counting reads every score, so it is done once and kept with the run."""

from typing import TypedDict

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import F, IntegerField
from django.db.models.functions import Cast, Floor, Least

from linkserver.database import analyse
from linkserver.linking.models import Link, Linkage, NoCandidate, Run, Score

PERCENT = Least(Cast(Floor(F("probability") * 100), IntegerField()), 99)
RECORDS_WORTH_ANALYSING = 10_000


class Counts(TypedDict):
    """Decisions change none of them."""

    matched: int  # left records that have a match. Among duplicates, both records of one
    without_candidates: int
    matches: list[int]  # how many there are at each PERCENT


def counts_of(linkage: Linkage) -> Counts:
    """Of the visible run, which is counted again if it has gained a match since it was published."""
    run = linkage.run_id or 0
    return Run.objects.filter(pk=run).values_list("counts", flat=True).first() or _count(linkage, run)


def prepare_for_reading(run: Run) -> None:
    """Once its scores are stored, and before the linkage is locked."""
    if run.linkage.left.record_count >= RECORDS_WORTH_ANALYSING:
        analyse(Score, Link, NoCandidate)
    _count(run.linkage, run.pk)


def _count(linkage: Linkage, run: int) -> Counts:
    found = Score.objects.filter(run=run, match=True).values_list(PERCENT)
    matched: set[int] = set()
    matches = [0] * 100
    for percent, left, right in found.annotate(lefts=ArrayAgg("left"), rights=ArrayAgg("right")):
        matches[percent] = len(left)
        matched.update(left, () if linkage.right_id else right)
    missing = NoCandidate.objects.filter(run=run).count()
    counts = Counts(matched=len(matched), without_candidates=missing, matches=matches)
    Run.objects.filter(pk=run).update(counts=counts)
    return counts
