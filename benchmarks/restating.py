"""A record as a second cataloguer might have entered it."""

import random
import re
from collections.abc import Sequence

from linkage_core.tables import Role
from linkage_core.text.dates import parse_date

_BRACKET = re.compile(r"\s*[(（〈][^)）〉]*[)）〉]")
_PARTS = re.compile(r", from (?:the series )?|[,:]\s|　")
_WORDS = re.compile(r"[A-Za-zÀ-ž]{4,}|[ぁ-ヿ㐀-鿿]")


def restated(row: Sequence[str], roles: Sequence[Role], draw: random.Random) -> list[str]:
    cells = list(row)
    for at, role in enumerate(roles):
        if role is Role.TITLE:
            cells[at] = _title(row[at], draw)
        elif draw.random() < 0.2:
            cells[at] = ""
        elif role is Role.ARTIST and draw.random() < 0.4:
            names = _BRACKET.sub("", row[at]).split()
            cells[at] = draw.choice([", ".join(names[::-1]), " ".join(names[-1:]), _misspelt(row[at], draw)])
        elif role is Role.DATE and (years := parse_date(row[at])) and draw.random() < 0.5:
            cells[at] = str(draw.randint(*years) + draw.choice([0, 0, 0, 0, -1, 1, 2]))
    return cells


def _title(title: str, draw: random.Random) -> str:
    if draw.random() < 0.5:
        title = _BRACKET.sub("", title) or title
    parts = _PARTS.split(title)
    if draw.random() < 0.25:
        title = " ".join(parts[::-1])
    elif draw.random() < 0.3:
        title = title.partition(", from ")[0]
    words = list(_WORDS.finditer(title))
    if len(words) > 3 and draw.random() < 0.3:
        gone = draw.choice(words)
        title = title[: gone.start()] + title[gone.end() :]
    return _misspelt(title, draw) if draw.random() < 0.3 else title


def _misspelt(text: str, draw: random.Random) -> str:
    words = list(_WORDS.finditer(text))
    if not words:
        return text
    at = draw.randrange(*draw.choice(words).span())
    return (
        text[:at]
        + draw.choice(["", text[at] * 2, draw.choice("aeiou" if text[at] < "ぁ" else "かたの")])
        + text[at + 1 :]
    )
