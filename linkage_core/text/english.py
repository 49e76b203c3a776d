"""English titles as terms: the words and numbers that carry meaning, each with the part of the title it stands in."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from linkage_core.japanese.romaji import plain_letters
from linkage_core.text.stems import STOP_WORDS


class Part(IntEnum):
    TITLE = 0
    BRACKET = 1  # often the title again, romanised or translated
    SERIES = 2


class Term(NamedTuple):
    word: str  # plain letters, or a number's digits however it was written
    start: int
    end: int
    part: Part
    phrase: int  # counts the punctuation before the term


_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = (
    {word: value for words in (_UNITS, _ORDINALS) for value, word in enumerate(words.split())}
    | {word: 20 + 10 * at for at, tens in enumerate(_TENS.split()) for word in (tens, tens[:-1] + "ieth")}
    | {"hundred": 100, "thousand": 1000}
)
ROMAN_NUMERALS = {
    numeral: value for value, numeral in enumerate(re.findall(r"\w+", "I II III IV V VI VII VIII IX X XI XII"), 1)
}
_LETTER = r"(?:[^\W\d_\u3000-\u9fff]|[\u0300-\u036f^])"
_TOKEN = re.compile(
    rf"""(?P<series>(?i:(?:[,(]\s*|\b)from\s+(?:\w+\s+){{0,2}}(?:series|set|album|book)\b|[,(]\s*from\b|\bseries:))
    |(?P<digits>\d{{1,9}})(?:st|nd|rd|th)?
    |(?P<word>{_LETTER}+(?:['’‘ʼ`´](?!s\b){_LETTER}+)*)
    |(?P<open>[(\[]) | (?P<close>[)\]]) | (?P<pause>[,:;/~—–!?]|--|\s-\s)""",
    re.VERBOSE,
)


@lru_cache(maxsize=1 << 16)
def _plain(word: str) -> str:
    return plain_letters(str(ROMAN_NUMERALS.get(word, word)))


def terms(text: str, part: Part = Part.TITLE) -> list[Term]:
    """A title's terms in order. "Fifty-three", "53", "53rd" and "One Hundred" are one term each."""
    found: list[Term] = []
    spelled = False
    for term in _words(text, part):
        value = NUMBER_WORDS.get(term.word)
        if value is None:
            if term.word not in STOP_WORDS:
                found.append(term)
        elif spelled and found[-1].phrase == term.phrase and (total := _joined(int(found[-1].word), value)):
            found[-1] = found[-1]._replace(word=str(total), end=term.end)
        else:
            found.append(term._replace(word=str(value)))
        spelled = value is not None
    return found


def _joined(before: int, value: int) -> int | None:
    if value >= 100 > before:
        return before * value
    return before + value if before % 10 == 0 and before >= 20 and len(str(value)) < len(str(before)) else None


def _words(text: str, part: Part) -> Iterator[Term]:
    phrase = depth = 0
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind in ("word", "digits"):
            word = str(int(token[kind])) if kind == "digits" else _plain(token[0])
            if word:
                yield Term(word, *token.span(), Part.BRACKET if depth and part == Part.TITLE else part, phrase)
            continue
        phrase += 1
        depth = max(0, depth + (kind == "open") - (kind == "close"))
        if kind == "series" and token.start():
            part = Part.SERIES
