"""Annotated alignments, which the CRF learns from: two records, and the pieces of them that say the same.

A file holds one per line, as JSON:

    {"left": {"title": "蒲原 夜之雪"}, "right": {"title": "Night Snow"}, "terms": [["夜", "Night"], ["雪", "Snow"]]}

A piece is `[column, start, end]` in code points, or its text: `"Snow"` for the first time that it stands as a word,
`["Snow", 2]` for the second. `left_roles` and `right_roles` may give columns' roles, which are otherwise guessed.
"""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from linkage_core.errors import InputError, gettext_noop
from linkage_core.exports.reading import read_lines
from linkage_core.formats import refuse_later
from linkage_core.tables.grid import Grid
from linkage_core.tables.headers import role_of_header
from linkage_core.tables.roles import guess_language
from linkage_core.tables.table import Role, Table

FORMAT = 1


class Piece(NamedTuple):
    column: str
    start: int
    end: int


class Record(NamedTuple):
    values: Mapping[str, str]
    roles: Mapping[str, Role]

    @property
    def language(self) -> str:
        grid = Grid(list(self.values), [list(self.values.values())], [1])
        return guess_language(grid, [self.roles[column] for column in self.values])


class Annotated(NamedTuple):
    left: Record
    right: Record
    terms: Sequence[tuple[Piece, Piece]]

    @property
    def crosses_languages(self) -> bool:
        return self.left.language != self.right.language

    @property
    def key(self) -> str:
        """The same for the same two records, whichever is on the left."""
        sides = sorted(json.dumps(dict(record.values), sort_keys=True) for record in self[:2])
        return hashlib.sha256("".join(sides).encode()).hexdigest()

    def swapped(self) -> "Annotated":
        return Annotated(self.right, self.left, [(right, left) for left, right in self.terms])

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "left": dict(self.left.values),
            "right": dict(self.right.values),
            "left_roles": dict(self.left.roles),
            "right_roles": dict(self.right.roles),
            "terms": [[list(left), list(right)] for left, right in self.terms],
        }

    @classmethod
    def from_json(cls, stored: Any) -> "Annotated":
        try:
            refuse_later(stored.get("format", 1), FORMAT)  # people write these by hand too
            left, right = (_record(stored[side], stored.get(f"{side}_roles", {})) for side in ("left", "right"))
            return cls(left, right, [(_piece(left, ours), _piece(right, theirs)) for ours, theirs in stored["terms"]])
        except (LookupError, TypeError, ValueError, AttributeError):
            raise InputError(gettext_noop("An alignment needs “left”, “right” and a list of “terms”.")) from None


def read_annotated(data: bytes) -> list[Annotated]:
    return list(read_lines(data, Annotated.from_json).values())


def as_table(records: Sequence[Record]) -> Table:
    """The records as rows, in the order of their ids, under every column that any of them has."""
    roles = {column: role for record in reversed(records) for column, role in record.roles.items()}
    rows = [[record.values.get(column, "") for column in roles] for record in records]
    ids = [f"{at:09}" for at in range(len(records))]
    return Table(list(roles), list(roles.values()), records[0].language, ids, rows)


def _record(values: Mapping[str, str], roles: Mapping[str, str]) -> Record:
    if not values or not all(isinstance(value, str) for value in values.values()):
        raise TypeError(values)
    return Record(values, {name: Role(roles.get(name) or role_of_header(name) or Role.OTHER) for name in values})


def _piece(record: Record, written: str | list[Any]) -> Piece:
    if isinstance(written, list) and len(written) == 3:
        piece = Piece(written[0], int(written[1]), int(written[2]))
        if piece.column in record.values and 0 <= piece.start < piece.end <= len(record.values[piece.column]):
            return piece
    else:
        text, nth = (written, 1) if isinstance(written, str) else written
        edges = [r"\d" if end.isdigit() else "[A-Za-zÀ-ž]" if end < "ɐ" and end.isalpha() else "(?!)" for end in text]
        word = re.compile(f"(?<!{edges[0]}){re.escape(text)}(?!{edges[-1]})")
        found = [Piece(name, *at.span()) for name, value in record.values.items() for at in word.finditer(value)]
        if 0 < nth <= len(found):
            return found[nth - 1]
    raise InputError(gettext_noop("“%(piece)s” is not in its record."), piece=str(written))
