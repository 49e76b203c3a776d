"""Authority lists: one artist a row, under every name that catalogues give them."""

import re
import unicodedata

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.formats import read_list
from linkage_core.tables.headers import header_words, role_of_header
from linkage_core.tables.limits import MAX_ARTISTS, MAX_GENERATION, MAX_NAME_LENGTH
from linkage_core.tables.table import Role
from linkage_core.task import Artist
from linkage_core.text.names import parse_names

_NAMES = re.compile(
    r"\b(names?|alias(es)?|variants?|aka|kanji|kana|reading|romaji|romani[sz](ed|ation)|japanese|english|ja|en)\b"
    r"|名前|氏名|人名|姓名|別名|別称|雅号|画号|^号$|漢字|読み|よみ|ヨミ|ローマ字|日本語|英語|英名"
)
_ALIASES = re.compile(r"alias|variant|aka|kana|reading|別|号|読み|よみ|ヨミ")  # such columns come last
_GENERATION = re.compile(r"generation|世代|代数|代目|代")
_SEPARATOR = re.compile(r"[;；|、\n]")


def read_authority(data: bytes) -> list[Artist]:
    """Without a column `generation`, the first name gives it, as in 二代歌川広重 or Hiroshige II."""
    grid = read_list(data, may_be_empty=False)
    headers = [header_words(name) for name in grid.columns]
    columns = [at for at, name in enumerate(headers) if _NAMES.search(name) or role_of_header(name) is Role.ARTIST]
    columns.sort(key=lambda at: bool(_ALIASES.search(headers[at])))
    generations = [at for at, name in enumerate(headers) if _GENERATION.fullmatch(name)]
    if not columns:
        raise InputError(gettext_noop("No column holds names. Call such columns “japanese”, “english” or “aliases”."))
    if len(grid.rows) > MAX_ARTISTS:
        raise InputError(gettext_noop("The list has more than %(limit)s artists."), limit=MAX_ARTISTS)
    artists = []
    for number, row in zip(grid.row_numbers, grid.rows, strict=True):
        names = split_names(";".join(row[at] for at in columns))
        if any(len(name) > MAX_NAME_LENGTH for name in names):
            raise InputError(
                gettext_noop("Row %(row)s has a name of more than %(limit)s characters."),
                row=number,
                limit=MAX_NAME_LENGTH,
            )
        if names:
            written = row[generations[0]].strip() if generations else ""
            artists.append(Artist(names, _written_generation(written, number) if written else generation_of(names[0])))
    return artists


def split_names(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, _SEPARATOR.split(text)))))


def generation_of(name: str) -> int | None:
    return next((person.generation for person in parse_names(name)), None)


def _written_generation(written: str, row: int) -> int:
    """2, II and 二代 are read as they are in a name."""
    plain = unicodedata.normalize("NFKC", written).removesuffix(".0")
    if re.fullmatch("[0-9]{1,9}", plain):
        generation: int | None = int(plain)
    else:
        generation = generation_of(f"Hiroshige {plain}" if plain.isascii() else f"広重{plain}")
    if not generation or generation > MAX_GENERATION:
        raise InputError(
            gettext_noop("Row %(row)s has the generation “%(value)s”: use a number such as 2."), row=row, value=written
        )
    return generation
