"""JSON and JSON Lines. Numbers stay as they were written, so that 1921.10 keeps its zero."""

import json
import re
from collections.abc import Iterator
from typing import Any

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.formats.nested import check_text, grid_of_document, grid_of_records, too_deep
from linkage_core.tables.grid import Grid, grid_of, is_filled, known_names
from linkage_core.tables.limits import check_size
from linkage_core.tables.options import ReadOptions

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
_BETWEEN = re.compile(r"[\s,]*")


def read_json(text: str, options: ReadOptions) -> Grid:
    try:
        values = list(_values(text))
    except json.JSONDecodeError as error:
        raise InputError(
            gettext_noop("The file is not valid JSON: see line %(line)s, column %(column)s."),
            line=error.lineno,
            column=error.colno,
        ) from error
    except RecursionError as error:
        raise too_deep() from error
    if len(values) > 1 and all(isinstance(item, dict) for value in values if isinstance(value, list) for item in value):
        values = [[item for value in values for item in (value if isinstance(value, list) else [value])]]
        kind = "JSON Lines"
    else:
        kind = "JSON"
    document = values[0] if len(values) == 1 else values
    if isinstance(document, list) and document and all(isinstance(row, list) for row in document):
        grid = _grid_of_rows(document, options)
    elif isinstance(document, dict) and (records := _records_of_columns(document)):
        grid = grid_of_records(records)
    else:
        grid = grid_of_document(document, options.sheet)
    return grid.found_in(format=kind)


def _values(text: str) -> Iterator[Any]:
    at = count = 0
    while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        value, at = _DECODER.raw_decode(text, at)
        check_size(count := count + 1, 1)
        yield value


def _grid_of_rows(rows: list[list[Any]], options: ReadOptions) -> Grid:
    texts = [["" if cell is None else str(cell) for cell in row] for row in rows]
    for number, cells in enumerate(texts, 1):
        check_text(number, cells)
    return grid_of([row for row in enumerate(texts, 1) if is_filled(row[1])], options.header_row)


def _records_of_columns(document: dict[str, Any]) -> list[dict[str, Any]]:
    """A data frame is saved column by column, or as its columns' names and its rows."""
    names, rows = document.get("columns"), document.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    columns = [
        list(column.values()) if isinstance(column, dict) and all(map(str.isdigit, column)) else column
        for column in document.values()
    ]
    if len(columns) < 2 or not all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return []
    return (
        [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]
        if known_names(list(document))
        else []
    )
