"""The default method within one language, after a few records have changed: only their pairs are compared anew.

Its `terms` are the analysis of the records as they were, so each word stays as rare as it was then. Records are
numbered as in an analysis, and `places` gives each one's number then, or NEW if it was added or changed.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from linkage_core.arrays import ABSENT, Arrays, select
from linkage_core.methods.within import WithinLanguage
from linkage_core.resolution.candidates import distinct_pairs, merged
from linkage_core.retrieval.tfidf import SHORTLIST, index, neighbours
from linkage_core.task import Task
from linkage_core.within.aligner import Aligner
from linkage_core.within.analysis import Analysis, analyse

NEW = ABSENT
FEWEST_RECORDS = 10_000  # fewer take a second or two from the start
MOST_CHANGED = 0.03  # the share of the records that may have been added, changed or dropped


def can_amend(task: Task, terms: Arrays, places: np.ndarray) -> bool:
    if task.settings.method != "auto" or task.crosses_languages or len(places) < FEWEST_RECORDS:
        return False
    most = max(len(places), len(terms["statistics.untitled"]))
    same_fields = np.array_equal(terms["fields"], [field[:2] for field in WithinLanguage(task).fields])
    return same_fields and (places != NEW).sum() >= (1 - MOST_CHANGED) * most


class Amending(WithinLanguage):
    def amend(self, terms: Arrays, places: np.ndarray) -> Arrays:
        """The aligned pairs of the NEW records, and what `amended_terms` and `amended_pairs` need besides."""
        known, changed = Analysis.from_arrays(terms), np.flatnonzero(places == NEW)
        later, earlier = self._analyse(changed, known), len(known.statistics.untitled)
        # The changed records come after all the earlier ones.
        numbers = np.where(places == NEW, earlier + np.cumsum(places == NEW) - 1, places)
        now = np.full(earlier + len(changed), NEW, np.int32)
        now[numbers] = np.arange(len(places))
        keys = known.keys.followed_by(later.keys)
        split = earlier + int(np.searchsorted(changed, self.first_right))
        searches = [
            (range(earlier, split), numbers[self.first_right :], self.candidates_each),
            (range(split, len(now)), numbers[: len(self.task.left)], self._candidates_of_right_records()),
        ]
        found = [
            neighbours(keys, index(keys, np.sort(among), records.start, records.stop), records, *wanted)
            for records, among, wanted in searches
            if records
        ]
        left, right = self.as_pairs(*now[np.hstack([np.zeros((2, 0), int), *found])])
        pairs = distinct_pairs({"left": left, "right": right})
        return pairs | {
            "features": self.align(terms, **pairs),
            "untitled": np.r_[known.statistics.untitled, later.statistics.untitled][numbers],
            "places": places,
            "left_now": now[:earlier],
            "right_now": np.maximum(now[terms["first_right"][0] : earlier] - self.first_right, NEW),
        }

    def aligning(self, terms: Arrays, left: np.ndarray, right: np.ndarray) -> tuple[Aligner, np.ndarray, np.ndarray]:
        records, numbers = np.unique(np.r_[self.numbered(left, right)], return_inverse=True)
        ours, theirs = numbers.astype(np.int32).reshape(2, -1)
        return self.aligner(self._analyse(records, Analysis.from_arrays(terms) if terms else None)), ours, theirs

    def explain(self, terms: Arrays, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return super().explain({}, left, right)  # which words go together does not depend on how rare they are

    def _analyse(self, records: np.ndarray, known: Analysis | None) -> Analysis:
        """`records` are in order."""
        sides = records[records < len(self.task.left)], records[records >= len(self.task.left)] - len(self.task.left)
        tables = [
            replace(table, ids=[table.ids[at] for at in own], rows=[table.rows[at] for at in own])
            for table, own in zip(self.tables, map(np.ndarray.tolist, sides), strict=False)
        ]
        return analyse(tables, self.fields, known)

    def _candidates_of_right_records(self) -> tuple[int, int]:
        """As many as find one of them on average, and a few at least."""
        if self.task.deduplicates:
            return self.candidates_each
        wanted = min(self.candidates_each[0] * len(self.task.left) // len(self.task.other) + 2, SHORTLIST)
        return wanted, wanted


def amended_terms(terms: Arrays, amendment: Arrays) -> Arrays:
    return terms | {"statistics.untitled": amendment["untitled"]}


def amended_pairs(chunks: Iterable[Arrays], amendment: Arrays) -> Iterator[Arrays]:
    """The chunks of the earlier alignment as they would be now."""

    def renumbered(chunk: Arrays) -> Arrays:
        pairs = chunk | {side: amendment[f"{side}_now"][chunk[side]] for side in ("left", "right")}
        return select(pairs, np.minimum(pairs["left"], pairs["right"]) != NEW)

    return merged(map(renumbered, chunks), {name: amendment[name] for name in ("left", "right", "features")})
