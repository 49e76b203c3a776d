"""CSV, with any common separator."""

import csv
import io
from collections import Counter
from itertools import islice

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.grid import HEAD_ROWS, Grid, Row, find_header, grid_of, is_filled, known_names
from linkage_core.tables.limits import MAX_CELL_LENGTH, MAX_CELLS, MAX_RECORDS, too_large
from linkage_core.tables.options import SEPARATORS, ReadOptions

HEAD_LENGTH = 100_000


def read_delimited(text: str, options: ReadOptions) -> Grid:
    separator = SEPARATORS.get(options.separator or "", options.separator) or likely_separator(text)
    # Counted before any row is built. The margins are for line breaks and separators inside cells.
    if max(text.count("\n"), text.count("\r")) > 3 * MAX_RECORDS or text.count(separator) > 2 * MAX_CELLS:
        raise too_large()
    head = first_rows(text, separator)
    header = find_header(head)[1] if head else []
    typed_with_spaces = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    grid = grid_of(_rows(text, separator, typed_with_spaces), options.header_row)
    return grid.found_in(format="CSV", separator=separator)


def likely_separator(text: str) -> str:
    return max(SEPARATORS.values(), key=lambda separator: _fit(text, separator))


def first_rows(text: str, separator: str) -> list[Row]:
    """Read leniently, since the separator may be the wrong one."""
    reader = csv.reader(io.StringIO(text[:HEAD_LENGTH], newline=""), delimiter=separator)
    return list(islice((row for row in enumerate(reader, 1) if is_filled(row[1])), HEAD_ROWS))


def _rows(text: str, separator: str, skip_spaces: bool) -> list[Row]:
    csv.field_size_limit(MAX_CELL_LENGTH)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=skip_spaces, strict=True)
    rows, number = [], 0
    try:
        for number, cells in enumerate(reader, 1):
            if is_filled(cells):
                rows.append((number, cells))
    except csv.Error as error:
        raise InputError(
            gettext_noop(
                "Row %(row)s has a quotation mark that is not closed where its cell ends, "
                "or a cell of more than %(limit)s characters."
            ),
            row=number + 1,
            limit=MAX_CELL_LENGTH,
        ) from error
    return rows


def _fit(text: str, separator: str) -> tuple[int, int, int]:
    """How well a separator explains the first rows: by the column names that it finds, then by even widths."""
    rows = [cells for _, cells in first_rows(text, separator) if len(cells) > 1]
    if not rows:
        return 0, 0, 0
    width, count = Counter(map(len, rows)).most_common(1)[0]
    return min(2, max(map(known_names, rows))), count, width
