"""A typed word as a regular expression that finds it in either script, so that records need no keys of their own.

The expressions mean the same to Python and to PostgreSQL, whatever its locale.
"""

import re
import sqlite3
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

import jaconv

from linkage_core.japanese.lookup import kana_spellings, readings, written_forms
from linkage_core.japanese.romaji import fold_romaji, is_romaji, plain_letters, romanise
from linkage_core.japanese.sources import open_dictionaries
from linkage_core.japanese.spelling import fold_kana, fold_spelling, is_japanese, modernise

SOUND_LENGTHS = range(3, 31)  # a shorter sound is found everywhere
MOST_FORMS = 500

_HIRAGANA = re.compile("[ぁ-ゖー]+")
_SYLLABLE = re.compile("([^aiueo]*?)(?:([aiueo])|(?<=n)(?![aiueoy]))")
# Hepburn and older spellings, beside the Kunrei that folded romaji has.
_RESPELT = {"si": "sh", "sy": "sh", "ti": "ch", "ty": "ch", "tu": "ts", "hu": "f", "zi": "j", "zy": "j", "zu": "dz"}
_ACCENT = "[\u0300-\u036f'’]?"
_VOICING = {"\u3099": "[\u3099ﾞ゛]", "\u309a": "[\u309aﾟ゜]"}


@lru_cache(maxsize=256)
def search_pattern(word: str) -> str:
    """It finds the word in any width, case, kana or form of its kanji; its reading; and what is read like it."""
    plain = _folded(word)
    with open_dictionaries() as database:
        if _HIRAGANA.fullmatch(kana := jaconv.kata2hira(modernise(word))):
            sounds, forms = [romanise(plain)], _forms(database, [kana]) if len(kana) > 1 else []
        elif is_japanese(word):
            read = [kana for written in (word, modernise(word)) for kana in readings(database, written)]
            sounds, forms = [romanise(fold_kana(kana)) for kana in read], []
        else:
            sounds, forms = [fold_romaji(letters := plain.replace("-", ""))], _forms_of_romaji(database, letters)
    heard = [_romanised(sound) for sound in sounds if len(sound) in SOUND_LENGTHS and is_romaji(sound)]
    return _any_of([*map(re.escape, (word, word.capitalize())), _written(plain), *heard, *forms])


def _forms_of_romaji(database: sqlite3.Connection, letters: str) -> list[str]:
    """A word that the dictionaries lack may be two that they have, as namiura is."""
    if len(sound := fold_romaji(letters)) not in SOUND_LENGTHS or not is_romaji(sound):
        return []
    # A long vowel that was typed must be there, or "moon" would find 門.
    spellings = [kana for kana in kana_spellings(database, sound) if len(jaconv.kana2alphabet(kana)) >= len(letters)]
    forms = _forms(database, spellings)
    typed = [_written(kana)] if _HIRAGANA.fullmatch(kana := jaconv.alphabet2kana(letters)) else []
    for cut in range(len(sound) - 3, 2, -1):
        if not forms and is_romaji(sound[:cut]) and is_romaji(sound[cut:]):
            halves = [_forms(database, kana_spellings(database, half)) for half in (sound[:cut], sound[cut:])]
            forms = ["".join(map(_any_of, halves))] if all(halves) else []
    return typed + forms


def _forms(database: sqlite3.Connection, spellings: Iterable[str]) -> list[str]:
    """The shortest spellings come first, since they are nearest to what was typed."""
    known = [(kana, forms) for kana in sorted(spellings, key=len) if (forms := written_forms(database, kana))]
    folded = dict.fromkeys(_folded(form) for kana, forms in known for form in (kana, *forms))
    return [_written(form) for form in folded if not _HIRAGANA.fullmatch(form) or len(form) > 1][:MOST_FORMS]


def _written(folded: str) -> str:
    parts = []
    for at, character in enumerate(folded):
        decomposed = unicodedata.normalize("NFD", character)
        part = _like(character, "々ゝヽ" if at and folded[at - 1] == character else "")
        if voicing := _VOICING.get(decomposed[1:]):
            part = _any_of([part, _like(decomposed[0]) + voicing])
        parts.append(part + (_ACCENT if character.isascii() and character.isalpha() else ""))
    return "".join(parts) or "(?!)"


def _romanised(sound: str) -> str:
    """Whole words, in any system, with or without long vowels and breaks: kanagawaoki finds Kanagawa-oki."""
    syllables: list[str] = []
    for consonants, vowel in _SYLLABLE.findall(sound):
        starts = [consonants, _RESPELT.get((consonants + vowel)[:2], consonants), *("m" * (not vowel))]
        start = _any_of(map(_written, starts)) if consonants else ""
        doubled = f"(?:{_like(consonants[0])}[-'’]?)?" if consonants and syllables else ""
        long = {"o": "[ouhOUH]?", "u": "[uU]?"}.get(vowel, "")
        syllables.append(doubled + start + (_written(vowel) + long if vowel else ""))
    return f"(?<![A-Za-zÀ-ſ]){'[- ]?'.join(syllables)}(?![A-Za-zÀ-ſ])"


def _like(character: str, others: str = "") -> str:
    alike = _alike().get(character, character) + others
    return f"[{re.escape(alike)}]" if len(alike) > 1 else re.escape(alike)


def _any_of(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(dict.fromkeys(patterns))})"


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", plain_letters(fold_spelling(text)))


@cache
def _alike() -> dict[str, str]:
    """For each folded character, all that fold to it."""
    alike: dict[str, str] = defaultdict(str)
    for first, last in (0x21, 0x52F), (0x1E00, 0x1EFF), (0x3041, 0x9FFF), (0xF900, 0xFAFF), (0xFF01, 0xFF9D):
        for character in map(chr, range(first, last + 1)):
            alike[_folded(character)] += character
    return alike | {"が": alike["が"] + "ケ"}  # as in 保土ケ谷
