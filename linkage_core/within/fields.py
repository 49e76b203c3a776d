"""Which column of one table answers to which of the other, and the CRF's field type for each such pair."""

import re
from collections import Counter
from collections.abc import Callable
from math import sqrt
from typing import NamedTuple

from linkage_core.tables.headers import header_words
from linkage_core.tables.table import Role, Table

ABSENT = -1
MAX_FIELDS = 24
SAMPLE_ROWS = 400
MIN_SHARED_VOCABULARY = 0.3  # a cosine

_COMPARED = (Role.TITLE, Role.ARTIST, Role.DATE, Role.SERIES, Role.OTHER)
_TYPE_OF_ROLE = {Role.TITLE: "title", Role.ARTIST: "author", Role.DATE: "year"}
_TYPE_OF_HEADER = {"venue": "venue", "journal": "venue", "book title": "venue", "page": "page", "pages": "page"}


class Field(NamedTuple):
    left: int  # a column, or ABSENT
    right: int
    role: Role
    type: str


def fields(left: Table, right: Table, most: int = MAX_FIELDS) -> list[Field]:
    """Columns pair up by name, then by role, then by the words in them. The first field is the main title."""
    tables = left, right
    words = [{column: _words(table, column) for column in table.columns_with(*_COMPARED)} for table in tables]
    free = [sorted((at for at in side if side[at]), key=lambda at: -side[at].total()) for side in words]
    pairs: list[tuple[int, int]] = []

    def pair_up(likeness: Callable[[int, int], float]) -> None:
        for _, a, b in sorted((-like, a, b) for a in free[0] for b in free[1] if (like := likeness(a, b))):
            if a in free[0] and b in free[1]:
                pairs.append((a, b))
                free[0].remove(a)
                free[1].remove(b)

    def shared(a: int, b: int) -> float:
        ours, theirs = words[0][a], words[1][b]
        both = sum(sqrt(ours[word] * theirs[word]) for word in sorted(ours.keys() & theirs.keys()))
        return both / sqrt(ours.total() * theirs.total())

    names = [[header_words(name) for name in table.columns] for table in tables]
    pair_up(lambda a, b: (names[0][a] == names[1][b]) + (left.columns[a] == right.columns[b]))
    pair_up(lambda a, b: 1 + shared(a, b) if left.roles[a] is right.roles[b] is not Role.OTHER else 0)
    pair_up(lambda a, b: like if (like := shared(a, b)) > MIN_SHARED_VOCABULARY else 0)
    pairs += [(a, ABSENT) for a in free[0]] + [(ABSENT, b) for b in free[1]]

    found = []
    for pair in pairs:
        sides = [(side, at) for side, at in enumerate(pair) if at != ABSENT]
        role = min((tables[side].roles[at] for side, at in sides), key=_COMPARED.index)
        name = names[sides[0][0]][sides[0][1]]
        field_type = _TYPE_OF_ROLE.get(role) or _TYPE_OF_HEADER.get(name, f"column {name}")
        found.append(Field(*pair, role, field_type))
    found.sort(key=lambda field: (_COMPARED.index(field.role), ABSENT in field[:2]))
    return found[:most]


def _words(table: Table, column: int) -> Counter[str]:
    sample = " ".join(row[column][:200] for row in table.rows[:: len(table) // SAMPLE_ROWS + 1])
    if not sample.strip():  # a column may be nearly empty and still settle the few pairs that have it
        sample = next((row[column][:200] for row in table.rows if row[column].strip()), "")
    return Counter(re.findall(r"[^\W\u3400-\u9fff]+|\w", sample.casefold()))
