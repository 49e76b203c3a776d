"""A plain list with one citation on each line. Its commas and semicolons divide nothing."""

import re

from linkage_core.tables.formats.delimited import first_rows, likely_separator
from linkage_core.tables.grid import HEAD_ROWS, Grid, Layout, known_names
from linkage_core.tables.limits import MAX_CELL_LENGTH, check_size, too_large
from linkage_core.tables.options import NO_SEPARATOR

COLUMN = "citation"

_LINE_END = re.compile(r"\r\n?|\n")
_HEADING = re.compile(
    r"(?i)\W*(references?|bibliography|citations?|works cited|literature|titles?|text|(参考|引用)?文献(一覧|目録)?)\W*"
)
_YEAR = re.compile(r"(?<!\d)(1[5-9]|20)\d\d(?!\d)|(明治|大正|昭和|平成|令和).{1,3}年")
_JAPANESE_TITLE = re.compile("[「『．，、]")
_BARE_SEPARATOR = re.compile(r"[,;|][^\s”]")
_PUNCTUATION = re.compile(r"[,;.:] ")


def is_list_of_citations(text: str) -> bool:
    """Whether most of the first lines read like citations, and none like a row of column names."""
    lines = [line for _, line in _lines(text[:100_000])][:HEAD_ROWS]
    if 2 * sum(map(_is_citation, lines)) <= len(lines):
        return False
    separator = likely_separator(text)
    rows = [cells for _, cells in first_rows(text, separator)]
    for at, cells in enumerate(rows[:-1]):
        as_wide = sum(len(below) == len(cells) for below in rows[at + 1 :]) / len(rows[at + 1 :])
        names_columns = known_names(cells) >= max(2, len(cells) / 2) or (at == 0 and as_wide > 0.8)
        if len(cells) > 1 and names_columns and not _YEAR.search(separator.join(cells)):
            return False
    return True


def read_citations(text: str) -> Grid:
    check_size(max(text.count("\n"), text.count("\r")) // 2, 1)
    lines = _lines(text)
    if any(len(line) > MAX_CELL_LENGTH for _, line in lines):
        raise too_large()
    layout = Layout("list", separator=NO_SEPARATOR)
    return Grid([COLUMN], [[line] for _, line in lines], [number for number, _ in lines], layout)


def _lines(text: str) -> list[tuple[int, str]]:
    lines = [(number, _unquoted(line.strip())) for number, line in enumerate(_LINE_END.split(text), 1) if line.strip()]
    return lines[1:] if lines and _HEADING.fullmatch(lines[0][1][:100]) else lines


def _unquoted(line: str) -> str:
    """A spreadsheet puts quotation marks around a line that holds a comma."""
    quoted = len(line) > 2 and line[0] == line[-1] == '"' and '"' not in line[1:-1].replace('""', "")
    return line[1:-1].replace('""', '"') if quoted else line


def _is_citation(line: str) -> bool:
    prose = len(_PUNCTUATION.findall(line)) + len(_JAPANESE_TITLE.findall(line))
    worded = len(line.split()) >= 5 or bool(_JAPANESE_TITLE.search(line))
    table = "\t" in line[8:] or len(_BARE_SEPARATOR.findall(line)) >= max(prose, 1)
    return worded and not table and bool(_YEAR.search(line))
