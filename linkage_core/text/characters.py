"""What each character counts as when text is cut into terms. Positions stay those of the text as it was written."""

import html
import re
import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from linkage_core.japanese.numerals import KANJI_NUMERALS
from linkage_core.japanese.spelling import KANJI, fold_kana, modernise

SPACE, SILENT, LETTER, DIGIT, IDEOGRAPH, NUMERAL, HIRAGANA, KATAKANA, KANA_MARK, REPEAT, POINT, COMMA, BREAK = range(13)
MAX_FOLDED = 4  # ß is "ss", and ㍿ is 株式会社

_KINDS = [
    (SILENT, re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef'’‘ʼ^]")),
    (KANA_MARK, re.compile("[ー\u3099\u309aゝゞヽヾ]")),
    (REPEAT, re.compile("々")),
    (HIRAGANA, re.compile("[ぁ-ゖ之]")),
    (KATAKANA, re.compile("[ァ-ヺ]")),
    (NUMERAL, re.compile(f"[{KANJI_NUMERALS}]")),
    (IDEOGRAPH, re.compile(f"[{KANJI}〆]")),
    (DIGIT, re.compile("[0-9]")),
    (POINT, re.compile(r"\.")),
    (COMMA, re.compile(",")),
    (BREAK, re.compile("[;|&/、\n]")),
    (LETTER, re.compile(r"[^\W_]|\ufffd")),
]
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|[A-Za-z]{2,8});")
_TAG = re.compile(r"</?(?:a|b|i|u|p|br|em|strong|span|div|sub|sup|ul|ol|li|font)(?: [^<>\0]{0,200})?/?>", re.IGNORECASE)


class Characters(NamedTuple):
    text: np.ndarray  # code points
    row: np.ndarray  # for each code point in use, its row in the next two
    kind: np.ndarray
    folded: np.ndarray  # (rows, MAX_FOLDED) code points, padded with 0


def characters(text: str) -> Characters:
    """Case, accents, widths, old kanji, the two kana, and HTML's tags and entities make no difference."""
    text = _TAG.sub(lambda tag: " " * len(tag[0]), text)
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]).ljust(len(entity[0]), "\u200b"), text)
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    used = np.zeros(points.max(initial=0) + 1, bool)
    used[points] = True
    rows = np.array([_row(chr(point)) for point in np.flatnonzero(used).tolist()], np.uint32)
    rows = rows.reshape(-1, 1 + MAX_FOLDED)
    return Characters(points, np.cumsum(used, dtype=np.int32) - 1, rows[:, 0].astype(int), rows[:, 1:].copy())


@cache
def _row(character: str) -> tuple[int, ...]:
    usual = modernise(character) or character
    kind = next((kind for kind, pattern in _KINDS if pattern.match(usual)), SPACE)
    if kind == SPACE and unicodedata.category(character).startswith("M"):
        kind = LETTER
    if unicodedata.category(character) == "So" and kind == LETTER and character != "\ufffd":
        kind = SPACE  # ™ is no part of a name
    decomposed = unicodedata.normalize("NFD", fold_kana(usual))
    plain = re.sub("[\u0300-\u036f]", "", decomposed.casefold().translate(_UNACCENTED))
    return (kind, *map(ord, plain[:MAX_FOLDED].ljust(MAX_FOLDED, "\0")))
