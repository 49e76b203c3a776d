"""A table made ready to have single records ranked against it, by the same stages as a whole run."""

import heapq
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from linkage_core import pipeline
from linkage_core.across.analysis import English
from linkage_core.alignment.annotated import Record, as_table
from linkage_core.links import Link, links
from linkage_core.matching.lone import WithinAlone
from linkage_core.matching.meaning import MeaningIndex
from linkage_core.matching.spelling import SpellingIndex
from linkage_core.methods.across import AcrossLanguages
from linkage_core.methods.method import Method
from linkage_core.tables.table import Role, Table
from linkage_core.task import Artist, GlossaryEntry, Settings, Task
from linkage_core.text.names import Authority
from linkage_core.text.placeholders import says_nothing

SPELLING_SHORTLIST = 25
MEANING_SHORTLIST = 100
BACKGROUND = 1000  # records that go with a shortlist, to show which words and values are common


class Catalogue:
    """Each part is prepared when a record first needs it. Records are matched apart, so none affects another."""

    def __init__(self, table: Table, authority: Sequence[Artist] = (), glossary: Sequence[GlossaryEntry] = ()) -> None:
        self.table, self.authority, self.glossary = table.sorted_by_id(), Authority(authority), glossary

    def match(self, record: Record, settings: Settings = Settings()) -> list[Link]:  # noqa: B008
        """Its `settings.top` best candidates, best first."""
        compared = (text for name, text in record.values.items() if record.roles[name] not in (Role.ID, Role.IGNORED))
        if all(map(says_nothing, compared)):
            return []
        query = as_table([record])
        if query.language == self.table.language:
            method = self._within(query, settings)
        elif query.language == "ja":
            method = AcrossLanguages(Task(query, self.table, settings=settings), english=self._english)
        else:
            method = self._against_japanese(query, settings)
        if not len(method.task.other):
            return []
        return list(links(method.task, pipeline.run(pipeline.stages(method.task, method))))[: settings.top]

    def values(self, id_: str) -> dict[str, str]:
        return dict(zip(self.table.columns, self.table.rows[bisect_left(self.table.ids, id_)], strict=True))

    def _within(self, query: Table, settings: Settings) -> Method:
        wanted = max(SPELLING_SHORTLIST, settings.top)
        nearest = [at for scores in self._spellings.scores(query) for at in _best(scores, wanted)]
        return WithinAlone(Task(query, self._part([*nearest, *self._background]), settings=settings))

    def _against_japanese(self, query: Table, settings: Settings) -> Method:
        english = English(query, self.authority, self._meanings.entries_for(query))
        # One record cannot tell which of its words are common, but the table can.
        scores, english.terms["word_weight"] = self._meanings.look_up(english)
        nearest = self._part(_best(scores, max(MEANING_SHORTLIST, settings.top)))
        return AcrossLanguages(Task(query, nearest, settings=settings), english=english)

    def _part(self, records: Iterable[int]) -> Table:
        ids, rows, chosen = self.table.ids, self.table.rows, set(records)
        return replace(self.table, ids=[ids[at] for at in chosen], rows=[rows[at] for at in chosen])

    @cached_property
    def _english(self) -> English:
        return English(self.table, self.authority, self.glossary)

    @cached_property
    def _meanings(self) -> MeaningIndex:
        return MeaningIndex(self.table, self.glossary)

    @cached_property
    def _spellings(self) -> SpellingIndex:
        return SpellingIndex(self.table)

    @cached_property
    def _background(self) -> list[int]:
        ids = self.table.ids
        return heapq.nsmallest(BACKGROUND, range(len(ids)), key=lambda at: zlib.crc32(ids[at].encode()))


def _best(scores: np.ndarray, count: int) -> list[int]:
    found = np.flatnonzero(scores)
    return found[np.argsort(-scores[found], kind="stable")[:count]].tolist()
