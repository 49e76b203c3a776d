"""CSV and JSON Lines."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

PART = 1 << 16  # characters or bytes, about, in each part of a file
# Japanese Excel also starts a formula at the full-width signs.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")

Value = str | float | None
Row = Sequence[Value]

as_json = json.JSONEncoder(ensure_ascii=False).encode


def in_parts(texts: Iterable[str]) -> Iterator[bytes]:
    part = io.StringIO()
    for text in texts:
        part.write(text)
        if part.tell() >= PART:
            yield part.getvalue().encode()
            part = io.StringIO()
    yield part.getvalue().encode()


def json_lines(values: Iterable[Any]) -> Iterator[bytes]:
    return in_parts(f"{as_json(value)}\n" for value in values)


def delimited(rows: Iterable[Row], **dialect: Any) -> Iterator[str]:
    """Each row's line. An apostrophe goes before a value that a spreadsheet would run as a formula."""
    return map(csv.writer(_Echo(), **dialect).writerow, ([as_text(value) for value in row] for row in rows))


def csv_file(rows: Iterable[Row]) -> Iterator[bytes]:
    yield "\ufeff".encode()  # without it, Excel takes UTF-8 for the system's code page
    yield from in_parts(delimited(rows))


def as_text(value: Value) -> Value:
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value


class _Echo:
    def write(self, line: str) -> str:
        return line
