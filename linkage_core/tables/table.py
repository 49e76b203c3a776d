"""A collection as the user wrote it, with what each column is for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from operator import le
from typing import Self


class Role(StrEnum):
    ID = "id"
    TITLE = "title"
    SERIES = "series"
    ARTIST = "artist"  # whoever made it: artists, authors
    DATE = "date"
    OTHER = "other"  # compared within one language only
    IGNORED = "ignored"  # says where a record is kept and not what it is: holders, web addresses


@dataclass(frozen=True)
class Table:
    """`rows[i][j]` is the untouched text of record `ids[i]` in `columns[j]`, whose role is `roles[j]`."""

    columns: Sequence[str]
    roles: Sequence[Role]
    language: str  # "ja", or "en" for any other script
    ids: Sequence[str]
    rows: Sequence[Sequence[str]]

    def __len__(self) -> int:
        return len(self.ids)

    def columns_with(self, *roles: Role) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in roles]

    def sorted_by_id(self) -> Self:
        if all(map(le, self.ids, self.ids[1:])):
            return self
        order = sorted(range(len(self)), key=self.ids.__getitem__)
        return replace(self, ids=[self.ids[i] for i in order], rows=[self.rows[i] for i in order])
