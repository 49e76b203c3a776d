"""A run's result, in the users' own ids."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from linkage_core.arrays import Arrays
from linkage_core.evidence import AlignedTerms, Reason
from linkage_core.task import Task


class Link(NamedTuple):
    left_id: str
    right_id: str
    rank: int
    probability: float
    match: bool
    ask: int | None
    evidence: list[AlignedTerms]


def links(task: Task, results: Mapping[str, Arrays]) -> Iterator[Link]:
    """Every listed pair, by left id and then rank. Evidence is empty unless the `explain` stage ran."""
    decided = results["decide"]
    rows = results["explain"]["evidence"] if "explain" in results else np.empty((0, 8), np.int32)
    bounds = np.searchsorted(rows[:, 0], np.arange(len(decided["left"]) + 1)).tolist()
    reasons = [reason.name.lower() for reason in Reason]
    left, right = task.left, task.other
    columns = (decided[name].tolist() for name in ("left", "right", "rank", "probability", "match", "ask"))
    for at, (i, j, rank, probability, match, ask) in enumerate(zip(*columns, strict=True)):
        evidence = [
            AlignedTerms(left.columns[a], a_start, a_end, right.columns[b], b_start, b_end, reasons[reason])
            for _, a, a_start, a_end, b, b_start, b_end, reason in rows[bounds[at] : bounds[at + 1]].tolist()
        ]
        yield Link(left.ids[i], right.ids[j], rank, probability, match, ask or None, evidence)
