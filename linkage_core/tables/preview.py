"""A look at a file before it is imported: its first rows, all that was guessed, and every row that is a problem."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables import interpret
from linkage_core.tables.addresses import Addresses, guess_addresses
from linkage_core.tables.formats import read_leniently
from linkage_core.tables.grid import Grid, Layout, is_filled
from linkage_core.tables.identity import id_column_of, id_problems
from linkage_core.tables.limits import MAX_PROBLEMS, MEGABYTE
from linkage_core.tables.options import ReadOptions
from linkage_core.tables.table import Role, Table

HEAD_BYTES = 2 * MEGABYTE
SHOWN_ROWS = 10


class Preview(NamedTuple):
    layout: Layout
    table: Table  # the first rows only
    row_numbers: Sequence[int]
    record_count: int | None  # None if only the start of the file was read
    addresses: Addresses
    problems: list[InputError]  # they stop an import
    warnings: list[InputError]  # these do not


def preview(data: bytes, options: ReadOptions) -> Preview:
    grid = read_leniently(data, options)
    return _preview(grid, options, len(grid.rows))


def preview_start(start: bytes, options: ReadOptions) -> Preview:
    """From the first bytes of a longer file. Workbooks, XML and JSON cannot be read so, and raise an InputError."""
    if start.startswith(b"\x1f\x8b"):
        with suppress(zlib.error):
            start = zlib.decompressobj(wbits=31).decompress(start, HEAD_BYTES)
    start = start[:HEAD_BYTES]
    end = max(start.rfind(b"\n", 0, -1), start.rfind(b"\r", 0, -1)) + 1
    end += end % 2 if b"\0" in start[:1000] else 0  # UTF-16
    grid = read_leniently(start[:end], options)
    # The cut may have fallen inside the last row.
    last = grid.row_numbers[-1] if grid.rows else 0
    problems = [problem for problem in grid.problems if int(problem.values["row"]) < last]
    return _preview(grid._replace(rows=grid.rows[:-1] or grid.rows, problems=problems), options, None)


def _preview(grid: Grid, options: ReadOptions, record_count: int | None) -> Preview:
    grid = grid._replace(row_numbers=grid.row_numbers[: len(grid.rows)])
    # A column that was chosen while the file was read in another way may be gone.
    column = id_column_of(grid, options.id_column if options.id_column in ("", *grid.columns) else None)
    problems = [*grid.problems, *(() if column is None else islice(id_problems(grid, column), MAX_PROBLEMS))]
    id_column = "" if column is None else grid.columns[column]
    roles = {name: role for name, role in options.roles.items() if name in grid.columns}
    table = interpret(grid, replace(options, id_column=id_column, roles=roles), with_ids=False)
    return Preview(
        grid.layout,
        replace(table, rows=grid.rows[:SHOWN_ROWS]),
        grid.row_numbers[:SHOWN_ROWS],
        record_count,
        guess_addresses(grid.columns, grid.rows),
        sorted(problems, key=lambda problem: problem.values["row"]),
        list(islice(_warnings(grid, table.columns_with(Role.TITLE)), MAX_PROBLEMS)),
    )


def _warnings(grid: Grid, titles: list[int]) -> Iterator[InputError]:
    unnamed = [at for at, name in enumerate(grid.columns) if name.strip("()").isdigit() and name.startswith("(")]
    strays = [at for at in unnamed if 10 * sum(bool(row[at].strip()) for row in grid.rows) <= len(grid.rows)]
    for number, row in zip(grid.row_numbers, grid.rows, strict=True):
        if is_filled([row[at] for at in strays]):
            yield InputError(
                gettext_noop("Row %(row)s has values in columns without a name. Its cells may have slipped."),
                row=number,
            )
        elif titles and not is_filled([row[at] for at in titles]):
            yield InputError(gettext_noop("Row %(row)s has no title."), row=number)
