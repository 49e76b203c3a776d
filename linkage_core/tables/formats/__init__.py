"""Telling a file's format from its content, never from its name."""

import re

from linkage_core.errors import InputError, gettext_noop
from linkage_core.garbage import without_collecting
from linkage_core.tables.formats.citations import is_list_of_citations, read_citations
from linkage_core.tables.formats.delimited import read_delimited
from linkage_core.tables.formats.encoding import text_and_encoding
from linkage_core.tables.formats.json_records import read_json
from linkage_core.tables.formats.unpacking import gunzipped
from linkage_core.tables.grid import HEAD_ROWS, Grid, first_full_row
from linkage_core.tables.limits import check_nested
from linkage_core.tables.options import GUESS, NO_SEPARATOR, ReadOptions

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NO_TABLE = re.compile(r"(?is)\s*(%PDF|\{\\rtf|(<\?xml[^>]*>\s*)?<(!doctype html|html\b))")
_BINARY = re.compile("[\x00-\x08]")
_FENCE = re.compile(r"\s*```\w*(?=[\r\n])")
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_XML = re.compile(r"\s*<(?!\w+>[,;|])[?!\w]")


def read_grid(data: bytes, options: ReadOptions = GUESS, may_be_empty: bool = False) -> Grid:
    grid = read_leniently(data, options, may_be_empty)
    if grid.problems:
        raise grid.problems[0]
    return grid


def read_list(data: bytes, may_be_empty: bool = True) -> Grid:
    """Of terms or names. No later row is taken for the header, since an entry such as 絵師, artist reads like one."""
    every = read_grid(data, ReadOptions(header_row=0), may_be_empty)
    if every.layout.header_row is None:  # JSON or XML
        return every
    first, _ = first_full_row(list(zip(every.row_numbers, every.rows[:HEAD_ROWS], strict=False)))
    return read_grid(data, ReadOptions(header_row=first), may_be_empty)


@without_collecting()
def read_leniently(data: bytes, options: ReadOptions, may_be_empty: bool = False) -> Grid:
    """Rows that are wrong are among the grid's `problems`."""
    data = gunzipped(data)
    if data.startswith(_WORKBOOKS):
        from linkage_core.tables.formats.workbooks import read_workbook

        grid = read_workbook(data, options)
    else:
        text, encoding = text_and_encoding(data, options.encoding)
        grid = _read_text(_checked(text), len(data), options).found_in(encoding=encoding)
    if grid.rows or may_be_empty:
        return grid
    if grid.problems:
        raise grid.problems[0]
    if row := grid.layout.header_row:
        raise InputError(gettext_noop("The file is empty: it has column names in row %(row)s but no records."), row=row)
    raise InputError(gettext_noop("The file is empty: it has no records."))


def _checked(text: str | None) -> str:
    if text is None or _NO_TABLE.match(text) or _BINARY.search(text, 0, 1024):
        raise InputError(
            gettext_noop(
                "The file is not a table: row 1 is not text in a known format and encoding. "
                "Save it as CSV in UTF-8, or as an Excel workbook."
            )
        )
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise InputError(gettext_noop("The file is damaged: line %(line)s holds a null character."), line=line)
    return text


def _read_text(text: str, size: int, options: ReadOptions) -> Grid:
    if fence := _FENCE.match(text):  # pasted from a chat or a wiki
        text = text[fence.end() :].rstrip().removesuffix("```")
    if options.separator == NO_SEPARATOR:
        return read_citations(text)
    if options.separator is None:
        if _JSON.match(text):
            check_nested(size, text.count("{") + text.count("["))
            return read_json(text, options)
        if _XML.match(text):
            from linkage_core.tables.formats.xml_records import read_xml

            check_nested(size, text.count("<") - text.count("</"))
            return read_xml(text, options)
        if options.header_row is None and is_list_of_citations(text):
            return read_citations(text)
    return read_delimited(text, options)
