"""From nested values, as JSON and XML hold them, to rows: which list holds the records, and a column for each path."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.grid import ChoiceOfSheets, Grid, column_names, is_filled, known_names
from linkage_core.tables.headers import role_of_header
from linkage_core.tables.limits import MAX_CELL_LENGTH, MAX_COLUMNS, MAX_DEPTH, check_size
from linkage_core.tables.options import listed
from linkage_core.tables.table import Role

VALUE, LANGUAGE = "@value", "@language"  # JSON-LD's keys for a text in one language

_SAMPLE = 20
_NAMED_VALUE = {"label", "value"}  # as in IIIF's metadata
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")


def grid_of_document(document: Any, sheet: str | None) -> Grid:
    """`sheet` is the path of the list to read. Without any list of records, the document is one record."""
    if isinstance(document, list):
        return grid_of_records(document)
    lists = dict(_lists(document))
    if sheet is None:
        sheet = _likely_list(document, lists)
    elif sheet not in lists:
        raise InputError(
            gettext_noop("There is no list “%(sheet)s” of records. Choose one of: %(sheets)s."),
            sheet=sheet,
            sheets=listed(list(lists)),
        )
    if sheet is None:
        return grid_of_records([document])
    return grid_of_records(lists[sheet]).found_in(sheet=sheet or None, sheets=list(lists))


def grid_of_records(records: Iterable[Any]) -> Grid:
    """Nested keys are joined by points, and the values of a list by semicolons."""
    names: dict[str, None] = {}
    found = []
    for number, record in enumerate(records, 1):
        cells = _flattened(record)
        names.update(dict.fromkeys(cells))
        check_size(number, len(names))
        if is_filled(list(cells.values())):
            found.append((number, cells))
        check_text(number, [*cells, *cells.values()])
    rows = [[cells.get(name, "") for name in names] for _, cells in found]
    return Grid(column_names([name or "text" for name in names]), rows, [number for number, _ in found])


def check_text(number: int, texts: Sequence[str]) -> None:
    """Escapes can spell what no file of text can hold."""
    whole = "".join(texts)
    if _NOT_TEXT.search(whole):
        raise InputError(gettext_noop("Record %(row)s holds a null character or half of a character."), row=number)
    if len(whole) > MAX_CELL_LENGTH and max(map(len, texts)) > MAX_CELL_LENGTH:
        raise InputError(
            gettext_noop("Record %(row)s has a value of more than %(limit)s characters."),
            row=number,
            limit=MAX_CELL_LENGTH,
        )


def too_deep() -> InputError:
    return InputError(gettext_noop("The values are nested more than %(limit)s levels deep."), limit=MAX_DEPTH)


def _flattened(record: Any) -> dict[str, str]:
    if type(record) is dict and all(type(value) is str for value in record.values()) and VALUE not in record:
        return record
    cells: dict[str, list[str]] = defaultdict(list)
    _collect(record, "", cells, 0)
    return {
        name: values[0] if len(values) == 1 else "; ".join(filter(str.strip, values)) for name, values in cells.items()
    }


def _collect(value: Any, path: str, cells: dict[str, list[str]], depth: int) -> None:
    if depth > MAX_DEPTH:
        raise too_deep()
    if isinstance(value, list):
        for item in value:
            _collect(item, path, cells, depth + 1)
    elif not isinstance(value, dict):
        cells[path].append(value if isinstance(value, str) else "" if value is None else str(value).lower())
    elif depth and value.keys() == _NAMED_VALUE and (name := _first_text(value["label"], depth)):
        _collect(value["value"], name, cells, depth + 1)
    else:
        path = _joined(path, value[LANGUAGE]) if isinstance(value.get(LANGUAGE), str) else path
        for key, item in value.items():
            if key != LANGUAGE:
                _collect(item, path if key == VALUE else _joined(path, key), cells, depth + 1)


def _first_text(value: Any, depth: int) -> str:
    cells: dict[str, list[str]] = defaultdict(list)
    _collect(value, "", cells, depth + 1)
    return next((texts[0] for texts in cells.values()), "")


def _joined(path: str, key: str) -> str:
    return f"{path}.{key}"[-200:] if path else key


def _lists(value: Mapping[str, Any], path: str = "", depth: int = 0) -> Iterator[tuple[str, list[Any]]]:
    """Every list of objects that is in no other list. An object of like objects counts too: its keys are their ids."""
    if _is_keyed_by_id(value):
        yield path, [{"key": key} | record for key, record in value.items()]
    elif depth < MAX_DEPTH and len(value) <= MAX_COLUMNS:
        for key, item in value.items():
            if isinstance(item, dict):
                yield from _lists(item, _joined(path, key), depth + 1)
            elif isinstance(item, list) and item and all(isinstance(one, dict) for one in item[:_SAMPLE]):
                yield _joined(path, key), item


def _is_keyed_by_id(value: Mapping[str, Any]) -> bool:
    if len(value) < 2 or not all(isinstance(item, dict) for item in value.values()):
        return False
    first, second, *_ = value.values()
    shared = list(first.keys() & second.keys())
    return bool(known_names(shared)) and 2 * known_names(list(value)[:_SAMPLE]) < min(len(value), _SAMPLE)


def _likely_list(document: Mapping[str, Any], lists: Mapping[str, Sequence[Any]]) -> str | None:
    """A collection has a title too, but so do its members. A lone record's lists are of its artists or its images."""
    parts = list(Role) if _has_title(document) else [Role.TITLE, Role.ARTIST, Role.DATE]
    wholes = [path for path in lists if role_of_header(path.rpartition(".")[2]) not in parts]
    titled = [path for path in wholes if any(map(_has_title, lists[path][:_SAMPLE]))]
    if not titled and (not wholes or _has_title(document)):
        return None
    first, *others = sorted(titled or wholes, key=lambda path: -len(lists[path]))
    if rivals := [path for path in others if lists[path][0].keys() == lists[first][0].keys()]:
        raise ChoiceOfSheets(
            gettext_noop("Several lists hold records: %(sheets)s. Name one as the sheet to read."),
            [first, *rivals],
        )
    return first


def _has_title(record: Mapping[str, Any]) -> bool:
    return record.keys() != _NAMED_VALUE and any(role_of_header(key) is Role.TITLE for key in record)
