"""The options that say how to read LEFT and RIGHT, and a line on how each was read."""

import argparse
import sys
from pathlib import Path

from linkage_core.files import read_file
from linkage_core.tables import ReadOptions, Role, Table, read
from linkage_core.tables.options import listed

_OPTIONS = {
    "sheet": ("NAME", "the sheet, or in JSON and XML the list, that holds the records"),
    "encoding": ("NAME", "such as utf-8, cp932, euc-jp or cp1252"),
    "separator": ("X", "a character, `tab`, or `none` for one record a line"),
    "header_row": ("N", "the row that names the columns, or 0 for none"),
    "id_column": ("NAME", "the column of your own ids, or '' for none"),
    "language": ("ja|en", "`en` stands for any language but Japanese"),
}


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("how to read LEFT, if the guess is wrong (for RIGHT: --right-sheet and so on)")
    for side in "left", "right":
        hidden = argparse.SUPPRESS if side == "right" else None
        for name, (value, meaning) in _OPTIONS.items():
            flag = f"--{side}-{name.replace('_', '-')}"
            group.add_argument(flag, type=int if value == "N" else str, metavar=value, help=hidden or meaning)
        group.add_argument(
            f"--{side}-role",
            action="append",
            default=[],
            type=_column_and_role,
            metavar="COLUMN=ROLE",
            help=hidden or f"may be repeated; the roles are {', '.join(Role)}",
        )


def table_from(arguments: argparse.Namespace, side: str) -> Table | None:
    if (path := getattr(arguments, side)) is None:
        return None
    given = {name: getattr(arguments, f"{side}_{name}") for name in _OPTIONS}
    options = ReadOptions(**given, roles=dict(getattr(arguments, f"{side}_role")))
    table, layout = read_file(path, lambda data: read(data, options))
    # A script that fails later should find one sentence on standard error, so it hears only of a choice of sheet.
    if sys.stderr.isatty() or (len(layout.sheets) > 1 and options.sheet is None):
        print(_summary(path, table, layout.sheet), file=sys.stderr)
    return table


def _summary(path: Path, table: Table, sheet: str | None) -> str:
    roles = [
        f"{role}: {listed([table.columns[at] for at in columns])}"
        for role in (Role.ID, Role.TITLE, Role.SERIES, Role.ARTIST, Role.DATE)
        if (columns := table.columns_with(role))
    ]
    place = f"{path}, sheet “{sheet}”" if sheet else path
    return "; ".join([f"{place}: {len(table):,} records", f"language: {table.language}", *roles]) + "."


def _column_and_role(written: str) -> tuple[str, str]:
    column, equals, role = written.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as COLUMN=ROLE")
    return column, role
