"""Files of translations: parallel sentences, word pairs, title pairs and glossaries."""

import io
import re
from collections.abc import Sequence

from linkage_core.embeddings.corpus import passages
from linkage_core.errors import InputError, gettext_noop
from linkage_core.japanese.spelling import is_japanese
from linkage_core.tables.formats import read_list
from linkage_core.tables.grid import Grid
from linkage_core.tables.headers import header_words, role_of_header
from linkage_core.tables.limits import MAX_PAIRS, MAX_TERM_LENGTH
from linkage_core.tables.table import Role
from linkage_core.task import GlossaryEntry

_COLUMN_NAME = re.compile(
    r"(.* )?(ja|jp|jpn|japanese|en|eng|english|source|target|term|word|sentence|translation|meaning)( .*)?"
    r"|日本語|和文|英語|英文|英訳|原文|訳語?|用語|語句|単語|[a-z]{2}"
)
_VERDICT_COLUMNS = ("correct", "正誤")
_WRONG = ("0", "0.0", "false", "no", "×", "誤")


def read_text_pairs(data: bytes) -> list[tuple[str, str]]:
    """The first Japanese column and the first other one, or else the first two of text. A header is optional."""
    lines = [line.rstrip("\n").split("\t") for line in passages(io.BytesIO(data)) if line.strip()]
    # Sentences between tabs are published unquoted, and many start with a quotation mark.
    if lines and all(len(cells) == 2 for cells in lines):
        grid = Grid(lines[0], lines[1:], list(range(2, len(lines) + 1)))
    else:
        grid = read_list(data)
    rows = _rows(grid)
    columns = sorted(_japanese_and_other(grid, rows) or _text_columns(grid, rows))
    return _checked([(row[columns[0]], row[columns[1]]) for _, row in rows] if len(columns) > 1 else [])


def read_aligned_lines(first: bytes, second: bytes) -> list[tuple[str, str]]:
    """Two texts in which each line translates the other's line of the same number."""
    lines = ["".join(passages(io.BytesIO(data))).rstrip().split("\n") for data in (first, second)]
    if len(lines[0]) != len(lines[1]):
        raise InputError(
            gettext_noop("The two files are not aligned: one has %(first)s lines and the other %(second)s."),
            first=len(lines[0]),
            second=len(lines[1]),
        )
    return _checked([(one.strip(), other.strip()) for one, other in zip(*lines, strict=True)])


def read_glossary(data: bytes) -> list[GlossaryEntry]:
    """A Japanese and an English column, in either order. A 0 in a column `correct` marks a wrong translation."""
    grid = read_list(data)
    rows = _rows(grid)
    if not (columns := _japanese_and_other(grid, rows)):
        raise InputError(gettext_noop("A glossary needs a column of Japanese terms and a column of English ones."))
    japanese, english = columns
    verdicts = [at for at, name in enumerate(grid.columns) if header_words(name) in _VERDICT_COLUMNS]
    entries = {}
    for number, row in rows:
        if max(len(row[japanese]), len(row[english])) > MAX_TERM_LENGTH:
            raise InputError(
                gettext_noop("Row %(row)s has a term of more than %(limit)s characters."),
                row=number,
                limit=MAX_TERM_LENGTH,
            )
        entries[row[japanese], row[english]] = not any(row[at].casefold() in _WRONG for at in verdicts)
    return [GlossaryEntry(*pair, entries[pair]) for pair in _checked(list(entries))]


def _rows(grid: Grid) -> list[tuple[int, list[str]]]:
    """Each row after its number. Such files often have no header, and then the first row is a pair too."""
    rows = list(zip(grid.row_numbers, grid.rows, strict=True))
    if sum(len(name) < 20 and bool(_COLUMN_NAME.fullmatch(header_words(name))) for name in grid.columns) < 2:
        rows.insert(0, (1, grid.columns))
    return [(number, [cell.strip() for cell in cells]) for number, cells in rows]


def _text_columns(grid: Grid, rows: Sequence[tuple[int, list[str]]]) -> list[int]:
    return [
        column
        for column, name in enumerate(grid.columns)
        if role_of_header(name) is not Role.ID
        and header_words(name) not in _VERDICT_COLUMNS
        and 2 * sum(any(map(str.isalpha, row[column])) for _, row in rows) > len(rows)
    ]


def _japanese_and_other(grid: Grid, rows: Sequence[tuple[int, list[str]]]) -> tuple[int, int] | None:
    first: dict[bool, int] = {}
    for column in _text_columns(grid, rows):
        cells = [row[column] for _, row in rows if row[column]]
        first.setdefault(2 * sum(map(is_japanese, cells)) > len(cells), column)
    return (first[True], first[False]) if len(first) == 2 else None


def _checked(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    pairs = [pair for pair in pairs if all(pair)]
    if not pairs:
        raise InputError(gettext_noop("The file has no pairs: each row needs a text and its translation beside it."))
    if len(pairs) > MAX_PAIRS:
        raise InputError(gettext_noop("The file has more than %(limit)s pairs."), limit=MAX_PAIRS)
    return pairs
