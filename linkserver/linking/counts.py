"""What pages say about a whole run. Counting reads every score, so it is done once and kept with the run."""

from copy import copy
from typing import TypedDict

import numpy as np

from linkserver.database import analyse
from linkserver.linking.models import Link, Linkage, NoCandidate, Run, Score
from linkserver.linking.stretches import store_stretches
from linkserver.linking.summaries import Summaries

LARGE = 10_000  # left records


class Counts(TypedDict):
    """Decisions change none of them."""

    matched: int  # left records that have a match. Among duplicates, both records of one
    without_candidates: int


def counts_of(linkage: Linkage) -> Counts:
    """Of the visible run, which is counted again if it has gained a match since it was published."""
    run = linkage.run_id or 0
    return Run.objects.filter(pk=run).values_list("counts", flat=True).first() or _count(linkage, run)


def prepare_for_reading(run: Run, left: np.ndarray, probability: np.ndarray) -> None:
    """Once its scores are stored, and before the linkage is locked. The arrays are for `store_stretches`."""
    if run.linkage.left.record_count >= LARGE:
        analyse(Score, Link, NoCandidate)
        store_stretches(run, left, probability)
        as_published = copy(run.linkage)
        as_published.run = run
        Summaries(as_published).make_all()
    _count(run.linkage, run.pk)


def _count(linkage: Linkage, run: int) -> Counts:
    matches = Score.objects.filter(run=run, match=True)
    left = matches.values("left")
    matched = left.distinct() if linkage.right_id else left.union(matches.values("right"))
    counts = Counts(matched=matched.count(), without_candidates=NoCandidate.objects.filter(run=run).count())
    Run.objects.filter(pk=run).update(counts=counts)
    return counts
