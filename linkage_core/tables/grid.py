"""Rows as people lay them out: a title above the header, empty rows and empty header cells."""

import heapq
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.headers import header_words, role_of_header
from linkage_core.tables.limits import MAX_PROBLEMS, check_size
from linkage_core.tables.options import listed

HEAD_ROWS = 30  # the separator and the header are looked for in this many rows
SAMPLE_ROWS = 500  # and the roles in this many

_NUMBER = re.compile(r"\s*\d+(\.\d+)?\s*")
_TITLE = re.compile("(?i)titles?|作品名|資料名|題名|名称|タイトル")
_TOTAL = re.compile(r"(?i)(totals?|合計|総計)[:：]?[\s\d.,]*\d[件点]?")

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells


class Layout(NamedTuple):
    """Where in the file the table was found. What does not apply to the format is None."""

    format: str = ""
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: Sequence[str] = ()  # all that there are to choose from
    header_row: int | None = None


class ChoiceOfSheets(InputError):
    """The user must say which of several to read."""

    def __init__(self, template: str, sheets: Sequence[str]) -> None:
        super().__init__(template, sheets=listed(sheets))
        self.sheets = sheets


class Grid(NamedTuple):
    columns: list[str]  # distinct and never empty
    rows: list[list[str]]  # each as wide as `columns`
    row_numbers: Sequence[int]
    layout: Layout = Layout()
    problems: Sequence[InputError] = ()  # rows that could not be read as they stand; each names its `row`

    def found_in(self, **layout: str | Sequence[str] | None) -> "Grid":
        return self._replace(layout=self.layout._replace(**layout))  # type: ignore[arg-type]

    def sample(self) -> "Grid":
        """Drawn by hash, so that the order of rows changes no guess."""
        rows = heapq.nsmallest(SAMPLE_ROWS, self.rows, key=lambda row: zlib.crc32("".join(row).encode()))
        return self._replace(rows=rows, row_numbers=())

    def position(self, column: str) -> int:
        """Of a column that the user names, in any letter case."""
        if column in self.columns:
            return self.columns.index(column)
        if (words := header_words(column)) and words in (names := list(map(header_words, self.columns))):
            return names.index(words)
        raise InputError(
            gettext_noop("There is no column “%(column)s”. The columns are: %(columns)s."),
            column=column,
            columns=listed(self.columns),
        )


def is_filled(cells: Sequence[str]) -> bool:
    return bool(cells and (cells[0].strip() or "".join(cells).strip()))


def known_names(cells: Sequence[str]) -> int:
    return sum(role_of_header(cell) is not None for cell in cells)


def grid_of(rows: list[Row], header_row: int | None = None) -> Grid:
    """`rows` are those that hold anything."""
    if not rows:
        raise InputError(gettext_noop("The file is empty: row 1 should name the columns."))
    number, header = find_header(rows, header_row)
    # Exports that were joined end to end repeat their header.
    body = [row for row in rows if row[0] > number and row[1] != header]
    if len(header) > 1 and len(body) > 1 and _TOTAL.fullmatch(" ".join(body[-1][1]).strip()[:200]):
        body.pop()
    width = len(header)
    check_size(len(body), width)
    uneven = [row for row in body if len(row[1]) != width]
    mostly_uneven = 2 * len(uneven) >= max(len(body), 1)
    problems = list(_header_problems((number, header), mostly_uneven)) if header_row is None else []
    problems += islice(_overflows(uneven, width), MAX_PROBLEMS)
    for _, row in uneven:
        row[:] = (row + [""] * width)[:width]
    cells = [cells for _, cells in body]
    names = column_names(header)
    unused = {at for at in range(width) if not header[at].strip() and not any(row[at].strip() for row in cells)}
    if unused:
        kept = [at for at in range(width) if at not in unused]
        names, cells = [names[at] for at in kept], [[row[at] for at in kept] for row in cells]
    return Grid(names, cells, [number for number, _ in body], Layout(header_row=number), problems)


def find_header(rows: list[Row], given: int | None = None) -> Row:
    """A row of known column names that is as full as any above it, or else the first about as full as the rest."""
    if given == 0:
        return 0, [""] * max(len(cells) for _, cells in rows)
    if given is not None:
        if header := next((row for row in rows if row[0] == given), None):
            return header
        raise InputError(gettext_noop("Row %(row)s is empty, so it cannot name the columns."), row=given)
    head = rows[:HEAD_ROWS]
    check_size(0, max(len(cells) for _, cells in head))
    filled = _filled_cells(head)
    for at, row in enumerate(head):
        known, above = known_names(row[1]), max(filled[:at], default=0)
        if known >= max(2, filled[at] / 2) and (filled[at] > above or known == above):
            return row
    for row in head[: 3 if max(filled) == 1 else 1]:  # a lone column's heading
        if _TITLE.fullmatch("".join(row[1]).strip()):
            return row
    return first_full_row(head)


def first_full_row(rows: Sequence[Row]) -> Row:
    """It passes over a title."""
    filled = _filled_cells(rows)
    return next(row for row, count in zip(rows, filled, strict=True) if 2 * count > max(filled))


def _filled_cells(rows: Sequence[Row]) -> list[int]:
    return [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]


def column_names(header: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = cell.strip()
        while not name or name in names:
            name = f"{name} ({position})".strip()
        names[name] = None
    return list(names)


def _header_problems(header: Row, mostly_uneven: bool) -> Iterator[InputError]:
    number, cells = header
    names = [cell for cell in cells if cell.strip()]
    # A sentence may hold the word "title" too, so a lone column must be called nothing else.
    if known_names(names) and not (len(cells) == 1 and (len(names[0].split()) > 1 or "." in names[0])):
        return
    if len(cells) == 1 or mostly_uneven:
        yield InputError(
            gettext_noop("The file is not a table: row %(row)s does not name columns that the other rows fill."),
            row=number,
        )
    elif any(_NUMBER.fullmatch(name) for name in names):
        yield InputError(
            gettext_noop("Row %(row)s looks like a record. Add a row above it that names the columns."), row=number
        )


def _overflows(rows: list[Row], width: int) -> Iterator[InputError]:
    for number, cells in rows:
        if "".join(cells[width:]).strip():
            yield InputError(
                gettext_noop(
                    "Row %(row)s has %(cells)s cells but the header names %(columns)s columns. "
                    "Put quotation marks around a value that holds the separator."
                ),
                row=number,
                cells=len(cells),
                columns=width,
            )
