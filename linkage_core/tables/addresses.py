"""Which column holds a record's picture, and which the museum's own page about it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from linkage_core.tables.headers import header_words

SAMPLE_ROWS = 2000

PICTURE_EXTENSION = r"\.(jpe?g|png|gif|webp|tiff?|bmp)"
PICTURE_FILE = re.compile(rf"(?i)[^;|\n]{{1,300}}?{PICTURE_EXTENSION}(?=$|\s*[;|,\n]|[?#])")

_WEB_ADDRESS = re.compile(r"(?i)https?://[^\s/\\?#|;]+[^\s|]*?(?=[;,]?(\s|\||$)|[;,]https?://)")
_PICTURE_HEADER = re.compile(r"\b(images?|img|pictures?|photos?|thumb(nail)?s?|afbeelding)\b|画像|写真|図版|サムネイル")
_SMALL = re.compile(r"thumb|small|preview|サムネイル")
_PAGE_HEADER = re.compile(r"\b(url|uri|link|permalink|page|web|website|shown at)\b|url|リンク|ページ|詳細")
_ABOUT_SOMETHING_ELSE = re.compile(
    r"licen[cs]e|rights|artist|creator|author|wikidata|ulan|aat|manifest|ライセンス|権利|利用条件|作者"
)
_FOR_PROGRAMS = re.compile(r"(?i).*(/manifest|\.json|\.xml)$")


class Addresses(NamedTuple):
    """The columns' names."""

    picture_column: str | None
    page_column: str | None


def web_address(cell: str) -> str:
    """The http(s) address that a cell starts with, or nothing."""
    found = _WEB_ADDRESS.match(cell.strip()[:4000])
    return found[0] if found else ""


def picture_file(cell: str) -> str:
    """The first file that a cell names. Catalogues often leave out the extension."""
    found = PICTURE_FILE.match(cell.strip())
    return found[0] if found else re.split(r"[;|\n]", cell.strip()[:300])[0].strip()


def guess_addresses(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Addresses:
    sample = rows[:: len(rows) // SAMPLE_ROWS + 1]
    pictures, pages = [], []
    for at, name in enumerate(columns):
        cells, header = [cell for row in sample if (cell := row[at].strip())], header_words(name)
        # A licence or a museum's front page is the same on many records.
        if 2 * len(set(cells)) <= len(cells) or _ABOUT_SOMETHING_ELSE.search(header):
            continue
        addresses = [address for cell in cells if (address := web_address(cell))]
        on_the_web, named = 2 * len(addresses) > len(cells), bool(_PICTURE_HEADER.search(header))
        files = 2 * sum(bool(PICTURE_FILE.match(cell)) for cell in cells) > len(cells)
        if on_the_web and _FOR_PROGRAMS.match(addresses[0]):
            continue
        if files or (on_the_web and named):
            pictures.append((on_the_web, not _SMALL.search(header), len(cells), -at, name))
        elif on_the_web:
            pages.append((bool(_PAGE_HEADER.search(header)), len(cells), -at, name))
    return Addresses(max(pictures)[-1] if pictures else None, max(pages)[-1] if pages else None)
