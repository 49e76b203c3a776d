"""Artists' names in either script: the people in a cell, their generations, and their entries in an authority list."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from linkage_core.japanese.numerals import NUMERAL, number
from linkage_core.japanese.romaji import fold_romaji, plain_letters
from linkage_core.japanese.spelling import KANJI, fold_spelling, is_japanese
from linkage_core.task import Artist

_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6, "vii": 7, "viii": 8, "ix": 9, "x": 10}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_GENERATIONS = _ROMAN | {"ll": 2, "lll": 3} | _ORDINALS | {str(value): value for value in range(1, 16)}
_GENERATION = re.compile(
    rf"[(〈<\[]?(?:(初|{NUMERAL})(?:代目?|世)|(?<=[^\x00-\x7f])\s?[(〈<\[]?(1?[0-9])(?![0-9]))[)〉>\]]?"
)
_UNKNOWN = re.compile(
    r"unknown|anonym|unidentified|unsigned|various|^n/?a$|不詳|未詳|不明|無款|無落款|^なし$|^無し$", re.IGNORECASE
)
_NOT_NAMES = {
    "after", "and", "artist", "attributed", "attr", "born", "by", "c", "ca", "designed", "died", "active", "follower",
    "japan", "japanese", "of", "possibly", "probably", "school", "signed", "studio", "style", "the", "to",
}  # fmt: skip
_ROLE = re.compile(r"^伝\s*(?=..)|(?<=..)(?:[\s/]+[画筆作著]|[画筆])$|^(?:絵師|画工|作者):")
_PEOPLE = re.compile(r"[;|/、&()\[\]\n]|\band\b")


class Name(NamedTuple):
    """A Japanese name's `words` are folded spellings, and any other's are folded romaji."""

    words: tuple[str, ...]
    generation: int | None = None

    @property
    def is_japanese(self) -> bool:
        return is_japanese(self.words[0])

    @property
    def key(self) -> str:
        """Equal for one name however it is spaced and, in Latin letters, ordered."""
        return "".join(self.words) if self.is_japanese else " ".join(sorted(self.words))


def parse_names(text: str) -> list[Name]:
    """Everyone that a cell names, with each alias in brackets as one more. "Unknown" and 不詳 name nobody.

    初代歌川広重, 歌川廣重〈1〉 and 歌川広重1 are all 歌川広重 of the first generation.
    """
    folded = _GENERATION.sub(_marked, fold_spelling(text)) if is_japanese(text) else text
    names = []
    for person in _PEOPLE.split(folded):
        if not _UNKNOWN.search(person.strip()):
            names += _japanese(person) if is_japanese(person) else _latin(person)
    return [name for name in names if name.words]


def parse_with_successions(texts: Sequence[str]) -> list[list[Name]]:
    """The names in each cell. Where one cell says "Kunisada (Toyokuni III)", every Kunisada is also Toyokuni III."""
    parsed = list(map(parse_names, texts))
    also = defaultdict(list)
    for text, names in zip(texts, parsed, strict=True):
        if len(names) == 2 and text.rstrip().endswith((")", "）")) and any(name.generation for name in names):
            for name, other in names, names[::-1]:
                also[name.key, name.generation or 1].append(other)
    return [
        list(dict.fromkeys(names + [other for name in names for key in _keys(name) for other in also.get(key, ())]))
        for names in parsed
    ]


def _keys(name: Name) -> list[tuple[str, int]]:
    """The name, and each part of it that could be the given name alone."""
    parts = [name.key[-2:]] if name.is_japanese else name.words
    return [(key, name.generation or 1) for key in (name.key, *parts)]


def _marked(generation: re.Match[str]) -> str:
    numeral = generation[1] or generation[2]
    return f"#{1 if numeral == '初' else number(numeral) or 0}#"


def _japanese(text: str) -> list[Name]:
    # A space parts two people when each is long enough to be a whole name, and otherwise a family from a given name.
    pieces = _ROLE.sub("", text.strip()).split()
    whole = all(len(re.findall(f"[{KANJI}]", piece)) >= 4 for piece in pieces)
    names = []
    for person in pieces if whole else [" ".join(pieces)]:
        generation = re.search(r"#(\d+)#", person)
        words = tuple(re.findall(f"[{KANJI}ぁ-ゖー]+", person))
        names.append(Name(words, int(generation[1]) if generation else None))
    return names


def _latin(text: str) -> list[Name]:
    tokens = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])-(?=[a-z])", "", plain_letters(text)))
    generations = [_GENERATIONS[token] for token in tokens[1:] if token in _GENERATIONS]
    words = (token for token in tokens if token.isalpha() and token not in _NOT_NAMES and token not in _GENERATIONS)
    return [Name(tuple(map(fold_romaji, words)), generations[0] if generations else None)]


class Authority:
    """An authority list, indexed by every spelling of its names."""

    def __init__(self, artists: Sequence[Artist]) -> None:
        self._entries: dict[str, set[tuple[int, int]]] = defaultdict(set)
        for entry, artist in enumerate(artists):
            for alias in artist.names:
                # An alias such as "Kunisada (Toyokuni III)" may carry a generation other than its entry's.
                for name in parse_names(alias):
                    self._entries[name.key].add((entry, name.generation or artist.generation or 1))

    def entries(self, name: Name) -> set[int]:
        """Positions in the list. A name without a generation is its first bearer's, or else any bearer's."""
        bearers = self._entries.get(name.key, set())
        found = {entry for entry, generation in bearers if generation == (name.generation or 1)}
        return found if found or name.generation else {entry for entry, _ in bearers}
