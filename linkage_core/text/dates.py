"""Catalogue dates, Japanese and Western, as ranges of years.

A text is first spelt out in full ("1830-32" becomes "1830-1832"). Each mention of a time in it then gives a range,
which the words around it may narrow ("early", 後半) or open ("before", 以降), and the ranges are combined.
"""

import re
from enum import IntEnum, auto
from functools import lru_cache, reduce
from typing import NamedTuple

from linkage_core.japanese.eras import BRANCHES, ERAS, PERIODS, STEMS, Era, cyclical_name
from linkage_core.text.date_spelling import spell_out

OPEN_END = 10  # how many years "before 1723" and "after 1766" reach
LONGEST_TEXT = 300  # characters read; a date that starts later than this is prose


class YearRange(NamedTuple):
    """Both ends are included. Years before the common era are negative."""

    start: int
    end: int

    @property
    def midpoint(self) -> float:
        return (self.start + self.end) / 2

    def gap(self, other: "YearRange") -> int:
        """The years between two ranges: 0 when they overlap."""
        return max(0, self.start - other.end, other.start - self.end)


class _Kind(IntEnum):
    """From the most exact way of giving a date to the least."""

    YEARS = auto()
    CENTURY = auto()
    ERA = auto()
    NAME = auto()  # a period or a romanised era: also a place or a person, so it yields to years in figures


class _Mention(NamedTuple):
    years: YearRange
    kind: _Kind


_ERAS = {era.kanji: era for era in ERAS}
# Where several eras are romanised alike, the latest is meant.
_NAMES = {period.kanji: period for period in PERIODS} | {era.romanised: era for era in (*ERAS, *PERIODS)}

# The share of a range that a word stands for. Longer words come before those they start with.
_PARTS = {
    (0, 1 / 2): "first half|1st half|前半",
    (1 / 2, 1): "second half|2nd half|latter half|last half|後半",
    (0, 1 / 4): "first quarter|1st quarter|初頭|初年",
    (1 / 4, 1 / 2): "second quarter|2nd quarter",
    (1 / 2, 3 / 4): "third quarter|3rd quarter",
    (3 / 4, 1): "last quarter|fourth quarter|4th quarter|末年",
    (0, 1 / 3): "early|beginning|初期|前期|初め|初",
    (1 / 3, 2 / 3): "middle|mid|中期|中頃|中葉|半ば",
    (2 / 3, 1): "later|late|end|後期|末期|末",
}
_SHARES = {word: share for share, words in _PARTS.items() for word in words.split("|")}
_PART = "|".join(_SHARES)
_ENGLISH_PART = "|".join(word.replace(" ", "[ ]") for word in _SHARES if word.isascii())
_JAPANESE_PART = "|".join(word for word in _SHARES if not word.isascii())

_MENTION = re.compile(
    rf"""(?P<before>(?:\b(?:{_ENGLISH_PART})(?:[ .-]|\b(?:to|or|of|the|ca?)\b)*){{0,3}})
    (?:
        (?P<era>{"|".join(sorted(_ERAS, key=len, reverse=True))})[ ]?
        (?:(?P<era_year>\d\d?)(?!\d|[ ]?[月日世])(?P<era_decade>年代)?|(?P<cycle>[{STEMS}]?[{BRANCHES}])(?!詳))?
      | (?P<period>{"|".join(period.kanji for period in PERIODS)})
      | (?<!\d)(?P<century>\d\d?)世紀
      | (?<!\d)(?P<decade>\d{{2,3}}0)(?:s\b|年代)
      | (?<!\d)(?P<year>1\d{{3}}|20\d\d|\d{{3,4}}(?=年)|\d{{1,5}}(?=[ ]?(?:bc|ad)\b))(?!\d)
      | \b(?P<word>(?!(?:{_ENGLISH_PART})\b)[a-z]{{3,}})(?:[ ](?P<word_year>\d\d?)\b(?!世))?
    )
    (?P<bc>[ ]?bc\b)?
    (?P<after>(?:時代|年間|[ の・~-]|{_JAPANESE_PART})*(?:{_JAPANESE_PART})|[ ]?[(/](?:{_ENGLISH_PART})\.?(?:\)|$))?""",
    re.VERBOSE,
)
_CONNECTOR = re.compile(r"[~/-]|から|または|\b(?:to|or|and|until|through)\b")
_ISO = re.compile(r"(1[0-9]|20)[0-9]{2}(-[0-9]{2}-[0-9]{2})?")
_UNTIL = re.compile(r"^\W*[~-] ?\w|\b(?:before|pre)\b\W*(?:[a-z]+\W+)?\d|以前|まで|or (?:earlier|before)")
_SINCE = re.compile(r"[\d年] ?[~-]\W*$|\b(?:after|post|since)\b\W*(?:[a-z]+\W+)?\d|以[降後]|or (?:later|after)")


@lru_cache(maxsize=1 << 16)
def parse_date(text: str) -> YearRange | None:
    """The years that a catalogue's date allows, or None where it names none ("not dated", 不詳)."""
    if _ISO.fullmatch(text):  # the commonest form by far, and a table may have a different one in every row
        return YearRange(int(text[:4]), int(text[:4]))
    text = spell_out(text[:LONGEST_TEXT])
    mentions = _mentions(text)
    if any(mention.kind is _Kind.YEARS for mention in mentions):
        mentions = [mention for mention in mentions if mention.kind is not _Kind.NAME]
    if not mentions:
        return None
    start, end = reduce(_combine, mentions).years
    if len(mentions) > 1:
        return YearRange(start, end)
    return YearRange(start - OPEN_END * bool(_UNTIL.search(text)), end + OPEN_END * bool(_SINCE.search(text)))


def _mentions(text: str) -> list[_Mention]:
    """The times that a text names, with "from this to that" as one."""
    mentions: list[_Mention] = []
    previous_end = 0
    for match in _MENTION.finditer(text):
        if (mention := _read(match)) is None:
            continue
        if mentions and _CONNECTOR.search(text, previous_end, match.start()):
            previous = mentions.pop()
            mention = _Mention(_span(previous.years, mention.years), min(previous.kind, mention.kind))
        mentions.append(mention)
        previous_end = match.end()
    return mentions


def _read(match: re.Match[str]) -> _Mention | None:
    if match["era"]:
        years, kind = _in_era(_ERAS[match["era"]], match["era_year"], match["cycle"]), _Kind.ERA
        if match["era_decade"]:
            years = YearRange(years.start, min(years.start + 9, max(years.end, _ERAS[match["era"]].end)))
    elif match["century"]:
        years, kind = YearRange(int(match["century"]) * 100 - 99, int(match["century"]) * 100), _Kind.CENTURY
    elif match["decade"]:
        years, kind = YearRange(int(match["decade"]), int(match["decade"]) + 9), _Kind.YEARS
    elif match["year"]:
        years, kind = YearRange(int(match["year"]), int(match["year"])), _Kind.YEARS
    elif era := _NAMES.get(match["period"] or re.sub("m(?=[bmp])", "n", match["word"])):
        years, kind = _in_era(era, match["word_year"] if era in ERAS else None, None), _Kind.NAME
    else:
        return None
    if match["bc"]:
        years = YearRange(-years.end, -years.start)
    return _Mention(_part(years, match["before"] + (match["after"] or "")), kind)


def _in_era(era: Era, number: str | None, cycle: str | None) -> YearRange:
    """One year of an era, or all of it. News of a new era travelled slowly, so the count may run a little over."""
    if number and 0 < int(number) <= era.end - era.start + 3:
        return YearRange(era.start + int(number) - 1, era.start + int(number) - 1)
    named = [year for year in range(era.start, era.end + 1) if cycle and cyclical_name(year).endswith(cycle)]
    return YearRange(named[0], named[-1]) if named else YearRange(era.start, era.end)


def _part(years: YearRange, words: str) -> YearRange:
    """The part of a range that words such as "mid to late" name."""
    shares = [_SHARES[word] for word in re.findall(_PART, words)]
    if not shares:
        return years
    length = years.end - years.start + 1
    first, last = min(share[0] for share in shares), max(share[1] for share in shares)
    return YearRange(years.start + int(length * first + 1e-9), years.end - int(length * (1 - last) + 1e-9))


def _span(a: YearRange, b: YearRange) -> YearRange:
    return YearRange(min(a.start, b.start), max(a.end, b.end))


def _combine(a: _Mention, b: _Mention) -> _Mention:
    """Two ways of giving one date narrow each other (江戸時代・19世紀); two dates widen the range (文化文政)."""
    span = _span(a.years, b.years)
    if span in (a.years, b.years) or (a.kind is not b.kind and not a.years.gap(b.years)):
        return _Mention(YearRange(max(a.years.start, b.years.start), min(a.years.end, b.years.end)), b.kind)
    return _Mention(span, b.kind)
