"""How a word in Latin letters may sound in Japanese: as a romanised word, or as a loanword written in katakana."""

import re
from collections.abc import Iterator, Mapping
from string import ascii_lowercase

import numpy as np

from linkage_core.japanese.romaji import fold_romaji, is_romaji
from linkage_core.japanese.trie import Prices

WEAKEST = 0.4  # a match of a lower quality is chance
_VOWELS = "aiueo"


def _prices(
    other: float,
    alike: Mapping[str, float],
    delete: Mapping[str, float],
    insert: Mapping[str, float],
    **rest: float,
) -> Prices:
    """Each key is some letters: in `alike` they stand for one another. Any other difference costs `other`."""
    substitute, extra = np.full((26, 26), other, np.float32), np.full((2, 26), other, np.float32)
    for letters, price in alike.items():
        at = list(map(ascii_lowercase.index, letters))
        substitute[np.ix_(at, at)] = price
    np.fill_diagonal(substitute, np.inf)
    for row, prices in zip(extra, (delete, insert), strict=True):
        for letters, price in prices.items():
            row[list(map(ascii_lowercase.index, letters))] = price
    return Prices(substitute, extra[0], extra[1], weakest=WEAKEST, **rest)


# Voicing comes and goes in compounds, and old kana leave it unmarked. Any other slip is too dear for a short word.
ROMANISED = _prices(
    0.39,
    {_VOWELS: 0.33, "hwy": 0.2} | dict.fromkeys(("kg", "sz", "td", "tz", "hbp", "mn"), 0.06),
    {_VOWELS: 0.33},
    {_VOWELS: 0.33, "y": 0.25},
    particle=0.1,
    allowance=0.22,
    allowance_per_letter=0.06,
)
# Katakana adds a vowel to each lone consonant, and English spelling says little about vowels.
LOANED = _prices(
    0.4,
    {_VOWELS: 0.08, "sz": 0.04, "mn": 0.06, "td": 0.2, "kg": 0.2, "hbp": 0.2, "iy": 0.06, "uw": 0.03},
    {"ae": 0.1, "u": 0.01, "o": 0.03, "iy": 0.04},
    {_VOWELS: 0.09, "ywr": 0.07, "h": 0.15},
    particle=np.inf,
    allowance=0.09,
    allowance_per_letter=0.06,
)

# Catalogues add or leave out what kind of place it is: 両国 is Ryogokubashi.
_KIND_OF_PLACE = re.compile(
    "(?<=.{4})(?:[kg]awa|[hb]asi|yama|[sz]an|[sz]ima|[sz]aka|[td]era|zi|mati|tyo|mura|ya|no|zu|e|s)$"
)
_SHORTENED = 0.8
_PLAINLY_FOREIGN = re.compile("[^aiueony]{2}.*[^aiueon]$")  # any other long word may be misspelt romaji


def romanised_spellings(word: str) -> Iterator[tuple[str, float]]:
    """The folded readings that a word stands for, each with how much of the word it accounts for."""
    folded = fold_romaji(word)
    if is_romaji(folded.removesuffix("s")) or (len(folded) > 6 and not _PLAINLY_FOREIGN.search(folded)):
        yield folded, 1.0
        if (bare := _KIND_OF_PLACE.sub("", folded)) != folded:
            yield bare, _SHORTENED


_SOUNDS = {
    "[ts]ion": "syon", "ture": "tya", "ph|f": "h", "th": "s", "sh": "sy", "t?ch": "C", "ck|q|c(?![eiy])": "k", "c": "s",
    "x": "ks", "v": "b", "j|dg": "z", "igh": "ai", "(?<=[aiueo])gh|^k(?=n)|^w(?=r)|(?<=w)h|(?<=m)b$": "",
    "g(?=[eiy])": "G", "(?<=[aiueo])[rw](?![aiueoyr])|(?<=[aiueo])r(?=es?$)": "", "l": "r", "y(?![aiueo])": "i",
    "(?<=..[^aiueo])e(?=[sd]?$)": "", "ee|ea|ie": "i", "oo": "u", "o[au]|au": "o",
}  # fmt: skip
_SOUND = re.compile("|".join(f"({pattern})" for pattern in _SOUNDS))
_REPLACEMENTS = ["", *_SOUNDS.values()]
_DOUBLED = re.compile(r"(.)\1+")
_AS_WRITTEN = str.maketrans("clqv", "krkb")  # for a word from another language than English
_SILENT_IN_FRENCH = re.compile("(?<=...[aeiourn])[tdxs]$")
_SOFT, _HARD = str.maketrans({"C": "ty", "G": "z"}), str.maketrans({"C": "k", "G": "g"})


def loaned_spellings(word: str) -> Iterator[tuple[str, float]]:
    """An English word respelt in the letters that katakana is read with: "philosophy" is hirosohi."""
    if len(word) > 1:
        sounds = _DOUBLED.sub(r"\1", _SOUND.sub(lambda found: _REPLACEMENTS[found.lastindex or 0], word))
        written = _DOUBLED.sub(r"\1", fold_romaji(word).translate(_AS_WRITTEN))
        spelt = {_SILENT_IN_FRENCH.sub("", written): 0.75, written: 0.9}
        yield from (spelt | {sounds.translate(_SOFT): 1.0, sounds.translate(_HARD): 1.0}).items()
