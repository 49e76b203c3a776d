"""A run's result, in the users' own ids."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from linkage_core.arrays import Arrays
from linkage_core.errors import gettext_noop
from linkage_core.evidence import AlignedTerms, Reason
from linkage_core.tables.table import Role
from linkage_core.task import Task
from linkage_core.text.placeholders import says_nothing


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


def clusters(task: Task, results: Mapping[str, Arrays]) -> list[list[str]]:
    """The groups of duplicates that a deduplication found, each sorted by id."""
    decided = results["decide"]
    first = np.arange(len(task.left))
    np.minimum.at(first, decided["right"][decided["match"]], decided["left"][decided["match"]])
    members: dict[int, list[str]] = {}
    for id_, group in zip(task.left.ids, first.tolist(), strict=True):
        members.setdefault(group, []).append(id_)
    return [ids for ids in members.values() if len(ids) > 1]


def without_candidates(task: Task, results: Mapping[str, Arrays]) -> dict[str, str]:
    """Why each left record that got no candidate got none, as a translatable sentence."""
    found = np.zeros(len(task.left), bool)
    found[results["resolve"]["left"]] = True
    if task.deduplicates:
        found[results["resolve"]["right"]] = True
    compared = [column for column, role in enumerate(task.left.roles) if role not in (Role.ID, Role.IGNORED)]
    return {
        task.left.ids[at]: gettext_noop("No other record shares a telling word with it.")
        if any(not says_nothing(task.left.rows[at][column]) for column in compared)
        else gettext_noop("Its values are empty or say nothing, like “Untitled” or “N/A”.")
        for at in np.flatnonzero(~found).tolist()
    }
