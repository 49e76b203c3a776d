"""Guessing each column's role and the table's language: from the header, and where that is silent from the values."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from statistics import median

from linkage_core.tables.addresses import PICTURE_FILE
from linkage_core.tables.grid import Grid
from linkage_core.tables.headers import role_of_header
from linkage_core.tables.table import Role

MAX_TITLE_LENGTH = 200  # a column whose typical value is longer holds descriptions

_JAPANESE = re.compile("[ぁ-ヿ㐀-鿿ｦ-ﾟ]")
_LATIN = re.compile("[A-Za-zＡ-ｚ]")
_URL = re.compile(r"https?://\S+$")
_DATE = re.compile(
    r"\D{0,20}(1\d|20)\d\d(?!\d).{0,20}$|.{0,20}(\dth century|世紀|時代|[\d元一二三四五六七八九十]年).{0,12}$"
    r"|(寛政|享和|文化|文政|天保|弘化|嘉永|安政|万延|文久|元治|慶応|明治|大正|昭和|平成|令和).{0,8}$"
)
_HOLDER = re.compile(r"(?i).*(museum|museo|musée|institute|library|gallery|美術館|博物館|図書館|資料館)")
_MEDIUM = re.compile(r"(?i).*(woodblock|woodcut|\bink\b|on paper|on silk|on canvas|木版|錦絵|紙本|絹本|大判)")
_PERSON = re.compile(
    r"([A-ZÀ-Ž][^\s\d]*,? ){1,3}[A-ZÀ-Ž][^\s\d]*( \(.*\))?$|(.代目?)?[㐀-鿿々 　]{2,6}([〈(（].*|\d)?$"
)
_SERIES = re.compile(r"(?i).*(views|stations|series|scenes|famous|[景次集揃]$|名所|之内)")


def guess_roles(sample: Grid, id_column: int | None, given: Mapping[int, Role]) -> list[Role]:
    values = _values(sample)
    roles = [role_of_header(name) for name in sample.columns]
    for column, cells in enumerate(values):
        if column == id_column:
            roles[column] = Role.ID
        elif column in given:
            roles[column] = Role.OTHER if given[column] is Role.ID else given[column]
        elif _holds_addresses(cells) or (roles[column] in (None, Role.OTHER) and _holds_holders(cells)):
            roles[column] = Role.IGNORED
        elif roles[column] is Role.ID or (roles[column] is None and _repeats(cells) and _mostly(_MEDIUM.match, cells)):
            roles[column] = Role.OTHER

    def assign(role: Role, fits: Callable[[list[str]], bool], merit: Callable[[list[str]], int] = len) -> None:
        candidates = [column for column, cells in enumerate(values) if roles[column] is None and cells and fits(cells)]
        if role not in roles and candidates:
            roles[max(candidates, key=lambda column: merit(values[column]))] = role

    assign(Role.DATE, lambda cells: _mostly(_DATE.match, cells))
    assign(Role.TITLE, _could_be_titles, merit=lambda cells: sum(map(len, set(cells))))
    assign(Role.SERIES, lambda cells: _repeats(cells) and _mostly(_SERIES.match, cells))
    assign(Role.ARTIST, lambda cells: _mostly(_PERSON.match, cells))
    return [role or Role.OTHER for role in roles]


def guess_language(sample: Grid, roles: Sequence[Role]) -> str:
    """The language of the fullest title column, or of the first among those that are about as full."""
    titles = [cells for cells, role in zip(_values(sample), roles, strict=True) if role is Role.TITLE]
    most = max(map(len, titles), default=0)
    fullest = (cells for cells in titles if most and len(cells) >= 0.8 * most)
    return _language(next(fullest, [" ".join(row) for row in sample.rows]))


def without_third_languages(sample: Grid, roles: Sequence[Role], given: Container[int]) -> list[Role]:
    """Where a file has its titles, say, in Japanese or Latin letters, those in any other script lose the role."""
    values, kept = _values(sample), list(roles)
    for role in Role.TITLE, Role.SERIES, Role.ARTIST:
        columns = [at for at, cells in enumerate(values) if roles[at] is role and cells]
        own = [at for at in columns if _mostly(_is_readable, values[at]) and not _is_translation(sample, values, at)]
        if own and max(len(values[at]) for at in own) >= 0.5 * max(len(values[at]) for at in columns):
            for at in columns:
                if at not in own and at not in given:
                    kept[at] = Role.OTHER
    return kept


def _is_readable(text: str) -> bool:
    return 2 * (len(_JAPANESE.findall(text)) + len(_LATIN.findall(text))) >= sum(map(str.isalpha, text))


def _is_translation(sample: Grid, values: list[list[str]], column: int) -> bool:
    """Chinese looks like Japanese, but a file that has both repeats the header."""
    first = sample.columns[column].removesuffix(f" ({column + 1})")
    return first in sample.columns[:column] and _language(values[column]) == "ja"


def _language(texts: Sequence[str]) -> str:
    # A Japanese character says about as much as three letters.
    japanese = sum(3 * len(_JAPANESE.findall(text)) > len(_LATIN.findall(text)) for text in texts)
    return "ja" if japanese > 0.4 * len(texts) else "en"


def _values(grid: Grid) -> list[list[str]]:
    return [[cell for row in grid.rows if (cell := row[column].strip())] for column in range(len(grid.columns))]


def _mostly(matches: Callable[[str], object], cells: list[str]) -> bool:
    return sum(bool(matches(cell[:MAX_TITLE_LENGTH])) for cell in cells) > 0.6 * len(cells)


def _repeats(cells: list[str]) -> bool:
    return len(set(cells)) <= 0.6 * len(cells)


def _holds_addresses(cells: list[str]) -> bool:
    return _mostly(_URL.match, cells) or _mostly(PICTURE_FILE.match, cells)


def _holds_holders(cells: list[str]) -> bool:
    return _repeats(cells) and _mostly(_HOLDER.match, cells)


def _could_be_titles(cells: list[str]) -> bool:
    return median(map(len, cells)) <= MAX_TITLE_LENGTH and _mostly(lambda cell: any(map(str.isalpha, cell)), cells)
