"""Numbers in Japanese text, in digits or in any of the kanji that write them."""

import re
from collections.abc import Iterator

from kanjize import kanji2number

_PLAIN = str.maketrans(
    {"壱": "一", "弐": "二", "参": "三", "伍": "五", "拾": "十", "廿": "二十", "卅": "三十", "丗": "三十", "〇": "零"}
)
KANJI_NUMERALS = "〇一二三四五六七八九十百千壱弐参伍拾廿卅丗"
NUMERAL = f"[0-9]{{1,9}}|[{KANJI_NUMERALS}]{{1,9}}"


def number(numeral: str) -> int | None:
    """The value of one `NUMERAL`, or None for a run such as 十十 that has none."""
    if numeral.isascii():
        return int(numeral)
    plain = numeral.translate(_PLAIN)
    if not re.search("[十百千]", plain):
        return int("".join(str("零一二三四五六七八九".index(digit)) for digit in plain))
    try:
        return int(kanji2number(plain))
    except ValueError:
        return None


def numbers(modern: str) -> Iterator[tuple[int, int, int]]:
    """The start, end and value of each number in modernised text: 四拾七 is 47, and so is 四十七."""
    for found in re.finditer(NUMERAL, modern):
        # The 二 of 不二三十六景 ends the word before.
        start = found.start() + bool(re.match("[一二三四五六七八九]{2}[十拾百]", found[0]))
        if (value := number(modern[start : found.end()])) is not None:
            yield start, found.end(), value
