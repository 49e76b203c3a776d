"""A run's result, in the users' own ids."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from linkage_core.arrays import Arrays
from linkage_core.errors import gettext_noop
from linkage_core.evidence import COLUMNS, AlignedTerms, naming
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
    rows = results["explain"]["evidence"] if "explain" in results else np.empty((0, len(COLUMNS)), np.int32)
    # Most terms lie where some other pair's do, and those share one object.
    named = cache(naming(task.left.columns, task.other.columns))
    terms = map(named, *(column.data for column in rows.T[1:]))
    counts = np.bincount(rows[:, 0], minlength=len(decided["left"]))
    left_ids, right_ids = task.left.ids, task.other.ids
    columns = (decided[name].tolist() for name in ("left", "right", "rank", "probability", "match", "ask"))
    for i, j, rank, probability, match, ask, count in zip(*columns, counts.tolist(), strict=True):
        yield Link(left_ids[i], right_ids[j], rank, probability, match, ask or None, list(islice(terms, count)))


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
