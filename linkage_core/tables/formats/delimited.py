"""CSV, with any common separator."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.grid import HEAD_ROWS, Grid, Row, find_header, grid_of, is_filled, known_names
from linkage_core.tables.limits import MAX_CELL_LENGTH, MAX_CELLS, MAX_PROBLEMS, MAX_RECORDS, too_large
from linkage_core.tables.options import SEPARATORS, ReadOptions

HEAD_LENGTH = 100_000

_UNCLOSED = gettext_noop(
    "Row %(row)s has a quotation mark that is not closed where its cell ends, "
    "or a cell of more than %(limit)s characters."
)


def read_delimited(text: str, options: ReadOptions) -> Grid:
    separator = SEPARATORS.get(options.separator or "", options.separator) or likely_separator(text)
    head = first_rows(text, separator)
    header = find_header(head)[1] if head else []
    typed_with_spaces = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    _check_size(text, separator, typed_with_spaces)
    problems: list[InputError] = []
    rows = list(_rows(text, separator, typed_with_spaces, problems))
    if problems and not rows:
        raise problems[0]
    grid = grid_of(rows, options.header_row)
    return grid._replace(problems=[*problems, *grid.problems]).found_in(format="CSV", separator=separator)


def likely_separator(text: str) -> str:
    return max(SEPARATORS.values(), key=lambda separator: _fit(text, separator))


def first_rows(text: str, separator: str) -> list[Row]:
    """Read leniently, since the separator may be the wrong one."""
    reader = csv.reader(io.StringIO(text[:HEAD_LENGTH], newline=""), delimiter=separator)
    return list(islice((row for row in enumerate(reader, 1) if is_filled(row[1])), HEAD_ROWS))


def _check_size(text: str, separator: str, skip_spaces: bool) -> None:
    """Before any row is kept. Cells hold line breaks and separators too, so a text with many is read to be sure."""
    lines, separators = max(text.count("\n"), text.count("\r")), text.count(separator)
    if lines > 10 * MAX_RECORDS or separators > 2 * MAX_CELLS:
        raise too_large()
    if lines > MAX_RECORDS or lines + separators > MAX_CELLS:
        widths = (len(cells) for _, cells in islice(_rows(text, separator, skip_spaces, []), HEAD_ROWS, None))
        if any(rows > MAX_RECORDS or cells > MAX_CELLS for rows, cells in enumerate(accumulate(widths), 1)):
            raise too_large()


def _lines(text: str, separator: str) -> Iterator[str]:
    # A StringIO would take four bytes for each character.
    for line in io.TextIOWrapper(io.BytesIO(text.encode(errors="surrogatepass")), "utf-8", "surrogatepass", ""):
        if len(line) > MAX_CELL_LENGTH and line.count(separator) > MAX_CELL_LENGTH:
            raise too_large()
        yield line


def _rows(text: str, separator: str, skip_spaces: bool, problems: list[InputError]) -> Iterator[Row]:
    """A row that cannot be read is added to `problems`, and reading goes on with the next line."""
    csv.field_size_limit(MAX_CELL_LENGTH)
    reader = csv.reader(_lines(text, separator), delimiter=separator, skipinitialspace=skip_spaces, strict=True)
    number = 0
    while len(problems) < MAX_PROBLEMS:
        try:
            for cells in reader:
                number += 1
                if is_filled(cells):
                    yield number, cells
            return
        except csv.Error:
            number += 1
            problems.append(InputError(_UNCLOSED, row=number, limit=MAX_CELL_LENGTH))


def _fit(text: str, separator: str) -> tuple[int, int, int]:
    """How well a separator explains the first rows: by the column names that it finds, then by even widths."""
    rows = [cells for _, cells in first_rows(text, separator) if len(cells) > 1]
    if not rows:
        return 0, 0, 0
    width, count = Counter(map(len, rows)).most_common(1)[0]
    return min(2, max(map(known_names, rows))), count, width
