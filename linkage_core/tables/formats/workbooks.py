"""XLSX, XLS and ODS, and which of their sheets holds the records."""

import io
import json
import re
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.formats.number_formats import Digits, shown_digits
from linkage_core.tables.formats.unpacking import check_unpacked, damaged
from linkage_core.tables.grid import ChoiceOfSheets, Grid, Row, find_header, grid_of, is_filled
from linkage_core.tables.headers import role_of_header
from linkage_core.tables.limits import MAX_BYTES, MAX_CELLS, MEGABYTE, too_large
from linkage_core.tables.options import ReadOptions, listed
from linkage_core.tables.table import Role

MAX_MEMORY = 3000 * MEGABYTE

_MIDNIGHT = re.compile(r"\d{4}-\d\d-\d\d 00:00:00")


class Sheet(NamedTuple):
    name: str
    hidden: bool
    rows: list[Row]


def read_workbook(data: bytes, options: ReadOptions) -> Grid:
    kind, digits = _inspect_archive(data) if data.startswith(b"PK") else ("XLS", {})
    sheets = [sheet for sheet in _sheets(data, digits) if sheet.rows]
    if not sheets:
        return grid_of([])
    sheet = _likely_sheet(sheets) if options.sheet is None else _named_sheet(sheets, options.sheet)
    grid = grid_of(sheet.rows, options.header_row)
    return grid.found_in(format=kind, sheet=sheet.name, sheets=[sheet.name for sheet in sheets])


def _inspect_archive(data: bytes) -> tuple[str, dict[str, Digits]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_unpacked(len(data), sum(member.file_size for member in archive.infolist()))
            names = archive.namelist()
            if "xl/workbook.xml" in names:
                return "XLSX", shown_digits(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise damaged() from error
    if "content.xml" in names:
        return "ODS", {}
    raise InputError(gettext_noop("The file is a ZIP archive but no workbook. Unpack it, or save it as XLSX or CSV."))


def _sheets(data: bytes, digits: dict[str, Digits]) -> list[Sheet]:
    script = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, "-P", str(script), *map(str, (MAX_MEMORY, MAX_CELLS, MAX_BYTES))]
    done = subprocess.run(command, input=data, capture_output=True)
    if done.returncode:
        raise _failure(done.stderr.decode(errors="replace").strip())
    sheets: list[Sheet] = []
    for line in map(json.loads, done.stdout.splitlines()):
        if isinstance(line, dict):
            sheets.append(Sheet(line["name"], line["hidden"], []))
            (number, first_column), formats = line["corner"], digits.get(line["name"], {})
            continue
        number += 1
        cells = list(map(_text, line))
        for column, pattern in formats.get(number, ()):
            if 0 <= (at := column - first_column) < len(line) and type(line[at]) in (int, float):
                cells[at] = _with_zeros(line[at], pattern)
        if is_filled(cells):
            sheets[-1].rows.append((number, cells))
    return sheets


def _failure(complaint: str) -> Exception:
    if complaint == "password":
        return InputError(gettext_noop("The workbook is protected by a password. Save a copy without one."))
    if complaint == "large" or re.search("memory allocation|MemoryError|capacity overflow|limit exceeded", complaint):
        return too_large()
    return (
        damaged()
        if re.search("calamine|panicked", complaint.splitlines()[-1] + complaint[:200])
        else RuntimeError(complaint)
    )


def _text(value: Any) -> str:
    """As the spreadsheet shows it: a whole number has no point, and a date no time of day."""
    if isinstance(value, str):
        if "\x00" in value:
            raise damaged()
        return value[:10] if _MIDNIGHT.fullmatch(value) else value
    if isinstance(value, bool):
        return str(value).upper()
    return str(int(value)) if value % 1 == 0 and abs(value) < 1e20 else f"{value:.15g}"


def _with_zeros(value: float, pattern: str) -> str:
    """Zeros are added but no digit is rounded away, which could make two ids one."""
    shown = f"{value:0{len(pattern)}.{len(pattern.partition('.')[2])}f}"
    return shown if float(shown) == value else _text(value)


def _named_sheet(sheets: list[Sheet], name: str) -> Sheet:
    for sheet in sheets:
        if sheet.name.strip().casefold() == name.strip().casefold():
            return sheet
    raise InputError(
        gettext_noop("There is no sheet “%(sheet)s” with anything on it. Choose one of: %(sheets)s."),
        sheet=name,
        sheets=listed([sheet.name for sheet in sheets]),
    )


def _likely_sheet(sheets: list[Sheet]) -> Sheet:
    """Hidden sheets, notes and lists of codes are passed over. Between two tables of records it does not guess."""
    for is_likely in (
        lambda sheet: not sheet.hidden,
        lambda sheet: len(sheet.rows) > 1,
        lambda sheet: Role.TITLE in map(role_of_header, find_header(sheet.rows)[1]),
        lambda sheet: sum(map(bool, find_header(sheet.rows)[1])) > 1,
    ):
        sheets = list(filter(is_likely, sheets)) or sheets
    if len(sheets) > 1:
        raise ChoiceOfSheets(
            gettext_noop("Several sheets hold a table: %(sheets)s. Name the sheet to read."),
            [sheet.name for sheet in sheets],
        )
    return sheets[0]
