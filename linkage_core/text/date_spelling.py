"""Rewrites the many ways of abbreviating a date into the few that `dates` reads."""

import re
import unicodedata
from collections.abc import Callable

import joyokanji

_MARKS = str.maketrans(
    dict.fromkeys("‐‑‒–—―−ー", "-") | {"〜": "~", "廿": "二十", "卅": "三十"} | dict.fromkeys("'’ʼ^\u0302\u0304")
)
_DIGITS = str.maketrans("〇一二三四五六七八九壱弐参拾", "0123456789123十")
_ERA_INITIALS = dict(zip("mtshr明大昭平令", ["明治", "大正", "昭和", "平成", "令和"] * 2, strict=True))
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first"
)
_ORDINAL_NUMBERS = {word: number for number, word in enumerate(_ORDINALS.split(), 1)}
_CENTURY = (
    r"(?:(?:st|nd|rd|th|\.|e)?[ -]?(?:cent(?:[ru][a-z]*|\b)|eeuw|jahrhundert|siècle)|(?:st|nd|rd|th) ?c\b|c\b)\.?"
)
_UP_TO = r" ?(?:[~/-]|to|or|and) ?(?:(?:early|mid|late)[ -]?)?"


def _figures(match: re.Match[str]) -> str:
    """Both 五十三 and 一八三一."""
    digits = match[0].translate(_DIGITS)
    if digits.isdecimal():
        return digits
    units = {"十": 10, "百": 100, "千": 1000, "": 1}
    return str(sum(int(digit or 1) * units[unit] for digit, unit in re.findall("(?=.)(\\d?)([十百千]?)", digits)))


def _full_end(match: re.Match[str]) -> str:
    """1830-32 is a range, and so is 1766/67; in 1887-08 and 1851/8 the second number is a month."""
    start, mark, end = match["start"], match["mark"], match["end"]
    year = start[: -len(end)] + end
    years = int(year) - int(start)
    is_range = years == 1 or (years > 1 and (mark != "/" or int(end) > 12))
    return f"{match['first']}-{year}" if is_range else match[0]


def _hundreds(match: re.Match[str]) -> str:
    """The 1800s are a century, unless they stand beside another decade."""
    return match[0] if re.search(r"[1-9]0s\b", match.string) else f"{int(match[1]) + 1}世紀"


_REWRITES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"[〇一二三四五六七八九十百千壱弐参拾]+", _figures),
    (r"(?<=[^\W\d_]{2}) ?元(?=年|[~・-])", "1"),
    (r"^([mtshr明大昭平令])\.? ?(?=\d\d?(?!\d))", lambda match: _ERA_INITIALS[match[1]]),
    # 天保2年~4年
    (r"([一-鿿]{2,4})( ?\d\d?(?:年代?)?(?:閏?\d\d?月)?頃?) ?(?:[~-]|から) ?(?=\d\d?(?![\d月日世]))", r"\1\2~\1"),
    (r"([一-鿿]{2,4})( ?\d\d?年?)[・、,](?=\d\d?年)", r"\1\2~\1"),
    # 1887-08-23 and 18870823
    (r"(?<!\d)(\d{4})([/.-]?)(?:0\d|1[0-2])\2[0-3]\d(?!\d)", r"\1 "),
    (r"(?<!\d)(\d{4})([/.-])\d\d?\2\d\d?(?!\d)", r"\1 "),
    (
        r"(?<!\d)(?P<first>(?P<start>\d{3,4})(?:s|年代?)?) ?(?P<mark>[~/-]|or|to) ?"
        r"(?P<end>\d\d?)(?![\d月日世]|st|nd|rd|th)",
        _full_end,
    ),
    # Library rules: [187-] and [18--]
    (r"\b(1\d\d|20\d)[-?ux](?![\w-]| \d)", r"\g<1>0s"),
    (r"\b(1\d)(?:--|\?\?|uu|xx)", r"\g<1>00s"),
    (r"\b(1\d)00s\b", _hundreds),
    (
        rf"\b(?:{'|'.join(reversed(_ORDINAL_NUMBERS))})\b(?=(?:{_UP_TO}[a-z]+th)?[ -]cent)",
        lambda match: f"{_ORDINAL_NUMBERS[match[0]]}th",
    ),
    (rf"(?<!\d)(\d\d?) ?{_CENTURY}", r"\1世紀"),
    (rf"(?<![\d年])(?<![一-鿿])(\d\d?)(?:st|nd|rd|th|\.)?(?={_UP_TO}\d\d?世紀)", r"\1世紀"),
    (r"(時代)(\d\d?)(?=[~-]\d\d?世紀)", r"\1\2世紀"),
    (r"\bb\.?c\b\.?(?:e\b\.?)?|\bbce\b", "bc"),
    (r"\b(?:a\.?d|c\.?e)\b\.?", "ad"),
    (r"\bad ?(\d+)", r"\1 ad"),
    (r"(?:紀元|(?<![一-鿿]))前(\d+(?:世紀)?)年?", r"\1 bc "),
    (r"(?<!\d)(\d+(?:世紀)?)(?= ?[~-] ?\d+(?:世紀)? ?(bc|ad)\b)", r"\1 \2"),
    # Three figures are a year alone or in a range; among other words they are more often an edition's size.
    (r"^((?:ca?\.?|circa|about)? ?[3-9]\d\d)\.?$", r"\1年"),
    (r"(?<![\d/])([3-9]\d\d)年? ?[~-] ?(\d{3,4})(?![\d/])年?", r"\1年-\2年"),
]


def spell_out(text: str) -> str:
    """Lower case, current kanji and Arabic figures; every range with both ends in full; every century as "19世紀"."""
    text = unicodedata.normalize("NFKD", text).casefold().translate(_MARKS)
    text = joyokanji.convert(unicodedata.normalize("NFC", " ".join(text.split())))
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text
