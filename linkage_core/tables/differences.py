"""A newer export beside the records that it replaces: which column is which, which record, and what changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables import interpret
from linkage_core.tables.grid import Grid
from linkage_core.tables.headers import header_words
from linkage_core.tables.identity import content_digest, plain_value
from linkage_core.tables.options import ReadOptions
from linkage_core.tables.table import Role, Table

ADDED, CHANGED, REMOVED = "added", "changed", "removed"
REARRANGED = "rearranged"  # only its columns or its spacing differ

_NAMING = (Role.TITLE, Role.SERIES, Role.ARTIST, Role.DATE)


class Difference(NamedTuple):
    column: str
    before: str
    after: str


class Change(NamedTuple):
    kind: str
    id: str
    cells: Sequence[str]  # in the newer columns
    retired: bool
    differences: list[Difference]
    matters: bool  # whether a decision on the record may no longer hold


class Comparison:
    """`old` holds the `retired` records too, so that one which returns is itself again."""

    def __init__(self, old: Table, retired: Set[str], grid: Grid) -> None:
        self.old, self.retired = old, retired
        self.sources = _same_names(old.columns, grid.columns)  # for a new column, the old one that it continues
        self.new = interpret(grid, self._as_before(grid))
        self._follow_renamed_columns()
        if Role.ID not in old.roles:
            self.new = replace(self.new, ids=self._ids_by_content())
        elif Role.ID not in self.new.roles:
            raise InputError(
                gettext_noop("The file lacks the column “%(column)s”, by which this dataset's records are known."),
                column=old.columns[old.roles.index(Role.ID)],
            )

    def columns(self) -> dict[str, list[str]]:
        old, new = self.old.columns, self.new.columns
        return {
            "added": [name for at, name in enumerate(new) if at not in self.sources],
            "dropped": [name for at, name in enumerate(old) if at not in self.sources.values()],
            "renamed": [f"{old[was]} → {new[at]}" for at, was in self.sources.items() if old[was] != new[at]],
        }

    def changes(self) -> Iterator[Change]:
        """A column that comes or goes changes no record, or else every decision would need checking."""
        before = dict(zip(self.old.ids, self.old.rows, strict=True))
        for id_, cells in zip(self.new.ids, self.new.rows, strict=True):
            if (was := before.pop(id_, None)) is None:
                yield Change(ADDED, id_, cells, False, [], False)
            elif (moved := self._rearranged(was)) != cells or was != cells or id_ in self.retired:
                yield self._change(id_, moved, cells)
        for id_, was in before.items():
            if id_ not in self.retired:
                values = [Difference(*cell, "") for cell in zip(self.old.columns, was, strict=True) if cell[1].strip()]
                yield Change(REMOVED, id_, self._rearranged(was), True, values, True)
            elif self._rearranged(was) != was:
                yield Change(REARRANGED, id_, self._rearranged(was), True, [], False)

    def _change(self, id_: str, was: Sequence[str], cells: Sequence[str]) -> Change:
        columns = [at for at in sorted(self.sources) if was[at] != cells[at] and was[at].split() != cells[at].split()]
        matters = any(
            self.new.roles[at] is not Role.IGNORED and plain_value(was[at]) != plain_value(cells[at]) for at in columns
        )
        kind = ADDED if id_ in self.retired else CHANGED if columns else REARRANGED
        differences = [Difference(self.new.columns[at], was[at], cells[at]) for at in columns]
        return Change(kind, id_, cells, False, differences, matters)

    def _rearranged(self, row: Sequence[str]) -> list[str]:
        return [row[self.sources[at]] if at in self.sources else "" for at in range(len(self.new.columns))]

    def _as_before(self, grid: Grid) -> ReadOptions:
        roles = {grid.columns[at]: self.old.roles[was] for at, was in self.sources.items()}
        return ReadOptions(id_column=None if Role.ID in self.old.roles else "", language=self.old.language, roles=roles)

    def _follow_renamed_columns(self) -> None:
        """The one title that went and the one that came are the same column."""
        for role in Role.ID, *_NAMING:
            went = [at for at in self.old.columns_with(role) if at not in self.sources.values()]
            came = [at for at in self.new.columns_with(role) if at not in self.sources]
            if len(went) == len(came) == 1:
                self.sources[came[0]] = went[0]

    def _ids_by_content(self) -> list[str]:
        """A record is known by all that the two files share, or else by a title, artist and date that it alone has."""
        free = sorted(range(len(self.old)), key=lambda at: (self.old.ids[at] in self.retired, self.old.ids[at]))
        ids: dict[int, str] = {}
        for roles in list(Role), (*_NAMING, Role.OTHER), _NAMING:
            shared = [(at, was) for at, was in self.sources.items() if self.new.roles[at] in roles]
            waiting = [at for at in range(len(self.new)) if at not in ids]
            earlier = _by_content(self.old, free, [was for _, was in shared])
            for content, rows in _by_content(self.new, waiting, [at for at, _ in shared]).items():
                known = earlier.get(content, ())
                if any(content) and (roles != _NAMING or len(rows) == len(known) == 1):
                    ids.update(zip(rows, (self.old.ids[at] for at in known), strict=False))
            taken = set(ids.values())
            free = [at for at in free if self.old.ids[at] not in taken]
        used = set(self.old.ids)
        occurrences: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
        for at, row in enumerate(self.new.rows):
            if at not in ids:
                digest = content_digest(row)
                ids[at] = next(id_ for number in occurrences[digest] if (id_ := f"{digest}-{number}") not in used)
        return [ids[at] for at in range(len(self.new))]


def _same_names(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    sources: dict[int, int] = {}
    for spelling in str, header_words:
        free = {spelling(name): at for at, name in enumerate(old) if at not in sources.values()}
        for at, name in enumerate(new):
            if at not in sources and spelling(name) in free:
                sources[at] = free.pop(spelling(name))
    return sources


def _by_content(table: Table, rows: Sequence[int], columns: Sequence[int]) -> dict[tuple[str, ...], list[int]]:
    found = defaultdict(list)
    for row in rows:
        found[tuple(plain_value(table.rows[row][column]) for column in columns)].append(row)
    return found
