"""CSV as people save it: any common separator, a title above the header, empty rows and empty header cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from charset_normalizer import from_bytes

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.headers import role_of_header

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp932", "euc_jp", "cp1252"]
SEPARATORS = ",\t;|"
HEAD_ROWS = 30  # the separator and the header are looked for in this many rows
MAX_COLUMNS = 1000
MAX_CELL_LENGTH = 1_000_000

_ANOTHER_FORMAT = re.compile(r'\s*(%PDF|<[?!a-zA-Z]|\{\s*["\\]|\[\s*[\[{"])')
_BINARY = re.compile("[\x00-\x08]")
_NUMBER = re.compile(r"\s*\d+(\.\d+)?\s*")

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells


class Grid(NamedTuple):
    columns: list[str]  # distinct and never empty
    rows: list[list[str]]  # each as wide as `columns`
    row_numbers: list[int]


def read_grid(data: bytes, may_be_empty: bool = False) -> Grid:
    text = _table_text(data)
    separator = max(SEPARATORS, key=lambda separator: _fit(text, separator))
    head = list(islice(_rows(text, separator), HEAD_ROWS))
    if not head:
        raise InputError(gettext_noop("The file is empty: row 1 should name the columns."))
    header_number, header = _header(head)
    typed_with_spaces = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    body = [row for row in _rows(text, separator, typed_with_spaces) if row[0] > header_number]
    _check_shape((header_number, header), body)
    if typed_with_spaces:
        header = [cell.strip().strip('"') for cell in header]
    width = len(header)
    # Exports that were joined end to end repeat their header.
    body = [(number, cells) for number, cells in body if cells != header]
    if not body and not may_be_empty:
        raise InputError(
            gettext_noop("The file is empty: it has column names in row %(row)s but no records."), row=header_number
        )
    rows = [cells if len(cells) == width else (cells + [""] * width)[:width] for _, cells in body]
    return Grid(_column_names(header), rows, [number for number, _ in body])


def decode(data: bytes) -> str | None:
    """None for bytes that are not text."""
    match = from_bytes(data, cp_isolation=ENCODINGS).best()
    return None if match is None else str(match)


def _table_text(data: bytes) -> str:
    text = decode(data)
    if text is None or _ANOTHER_FORMAT.match(text) or _BINARY.search(text, 0, 1024):
        raise InputError(gettext_noop("The file is not a table: row 1 is not CSV text. Save it as CSV and try again."))
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise InputError(gettext_noop("The file is damaged: line %(line)s holds a null character."), line=line)
    return text


def _rows(text: str, separator: str, skip_spaces: bool = False) -> Iterator[Row]:
    """The rows that hold anything."""
    csv.field_size_limit(MAX_CELL_LENGTH)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=skip_spaces, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if cells and (cells[0].strip() or "".join(cells).strip()):
                yield number, cells
    except csv.Error as error:
        raise InputError(
            gettext_noop(
                "Row %(row)s has a quotation mark that is not closed where its cell ends, "
                "or a cell of more than %(limit)s characters."
            ),
            row=number + 1,
            limit=MAX_CELL_LENGTH,
        ) from error


def _fit(text: str, separator: str) -> tuple[int, int, int]:
    """How well a separator explains the first rows: by the column names that it finds, then by even widths."""
    reader = csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=separator)
    rows = [cells for cells in islice(reader, HEAD_ROWS) if len(cells) > 1]
    if not rows:
        return 0, 0, 0
    width, count = Counter(map(len, rows)).most_common(1)[0]
    return min(2, max(map(_known_names, rows))), count, width


def _known_names(cells: list[str]) -> int:
    return sum(role_of_header(cell) is not None for cell in cells)


def _header(head: list[Row]) -> Row:
    """A row of known column names that is fuller than all above it, or else the first about as full as the rest."""
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in head]
    for at, row in enumerate(head):
        if _known_names(row[1]) >= max(2, filled[at] / 2) and filled[at] > max(filled[:at], default=0):
            return row
    return next(row for row, count in zip(head, filled, strict=True) if 2 * count > max(filled))


def _check_shape(header: Row, body: list[Row]) -> None:
    number, names = header
    width = len(names)
    if width > MAX_COLUMNS:
        raise InputError(gettext_noop("Row %(row)s has more than %(limit)s columns."), row=number, limit=MAX_COLUMNS)
    uneven = [row for row in body if len(row[1]) != width]
    # A sentence may hold the word "title" too, so a lone column must be called nothing else.
    if not _known_names(names) or (width == 1 and (len(names[0].split()) > 1 or "." in names[0])):
        if width == 1 or 2 * len(uneven) >= len(body):
            raise InputError(
                gettext_noop("The file is not a table: row %(row)s does not name columns that the other rows fill."),
                row=number,
            )
        if any(_NUMBER.fullmatch(name) for name in names):
            raise InputError(
                gettext_noop("Row %(row)s looks like a record. Add a row above it that names the columns."), row=number
            )
    for row, cells in uneven:
        if "".join(cells[width:]).strip():
            raise InputError(
                gettext_noop(
                    "Row %(row)s has %(cells)s cells but the header names %(columns)s columns. "
                    "Put quotation marks around a value that holds the separator."
                ),
                row=row,
                cells=len(cells),
                columns=width,
            )


def _column_names(header: list[str]) -> list[str]:
    names: list[str] = []
    for position, cell in enumerate(header, 1):
        name = cell.strip()
        while not name or name in names:
            name = f"{name} ({position})".strip()
        names.append(name)
    return names
