"""Which record is which: the user's own id, or else one derived from the record's content."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.grid import Grid
from linkage_core.tables.headers import header_words, role_of_header
from linkage_core.tables.table import Role

MAX_ID_LENGTH = 500

_CODE = re.compile(r"[^\s\d]{0,12}\d\S{0,40}")


def id_column_of(grid: Grid, given: str | None = None, passed_over: Container[int] = ()) -> int | None:
    """`given` names the column, or is empty to have none."""
    if given is not None:
        return grid.position(given) if given else None
    columns = [(column, name) for column, name in enumerate(grid.columns) if column not in passed_over]
    for column, name in columns:
        if header_words(name) == "id":
            return column
    # Any other column is only likely to be the id, so one that repeats is passed over rather than refused.
    named = [column for column, name in columns if role_of_header(name) is Role.ID]
    likely = named + ([0] if 0 not in passed_over and _looks_like_codes(grid) else [])
    return next((column for column in likely if _are_usable(_values(grid, column))), None)


def ids_of(grid: Grid, column: int | None) -> list[str]:
    if column is None:
        return _content_ids(grid)
    if _are_usable(ids := _values(grid, column)):
        return ids
    raise next(id_problems(grid, column))


def id_problems(grid: Grid, column: int) -> Iterator[InputError]:
    first_rows: dict[str, int] = {}
    for id_, row in zip(_values(grid, column), grid.row_numbers, strict=True):
        if not id_:
            yield InputError(gettext_noop("Row %(row)s has no value in the id column."), row=row)
        elif len(id_) > MAX_ID_LENGTH:
            yield InputError(
                gettext_noop("The id in row %(row)s is longer than %(limit)s characters."), row=row, limit=MAX_ID_LENGTH
            )
        elif first_rows.setdefault(id_, row) != row:
            yield InputError(
                gettext_noop("Row %(row)s repeats the id “%(id)s” of row %(first)s. Each record needs its own id."),
                row=row,
                id=id_,
                first=first_rows[id_],
            )


def _values(grid: Grid, column: int) -> list[str]:
    return [row[column].strip() for row in grid.rows]


def _are_usable(ids: Sequence[str]) -> bool:
    return all(ids) and len(set(ids)) == len(ids) and max(map(len, ids)) <= MAX_ID_LENGTH


def _looks_like_codes(grid: Grid) -> bool:
    """Whether the first column holds codes. Row numbers do not count: they shift when a row is added."""
    values = _values(grid, 0)
    if role_of_header(grid.columns[0]) is not None or not all(map(_CODE.fullmatch, values)):
        return False
    return not any(all(value == str(n) for n, value in enumerate(values, start)) for start in (0, 1))


def plain_value(cell: str) -> str:
    """Without what may change when a file is merely saved again: kinds of space and line break, and Unicode's forms."""
    return " ".join(unicodedata.normalize("NFKC", cell).replace("〜", "~").split())


def content_digest(cells: Iterable[str]) -> str:
    """Neither column order nor empty columns matter."""
    content = "\x1f".join(sorted(filter(None, map(plain_value, cells))))
    return hashlib.blake2b(content.encode(), digest_size=8).hexdigest()


def _content_ids(grid: Grid) -> list[str]:
    """A hash of the row, and which occurrence of that row it is."""
    seen: Counter[str] = Counter()
    ids = []
    for row in grid.rows:
        digest = content_digest(row)
        seen[digest] += 1
        ids.append(f"{digest}-{seen[digest]}")
    return ids
