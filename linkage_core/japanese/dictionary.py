"""The dictionaries as sorted arrays, compiled once into the user's cache folder and mapped into memory from there.

A written form is looked up by a 64-bit hash of its folded spelling, so that every span of a text costs one search.
"""

import zlib
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from linkage_core.arrays import Arrays, equal_ranges, expand
from linkage_core.japanese.cache import compiled_folder
from linkage_core.japanese.romaji import fold_romaji, is_romaji
from linkage_core.text.stems import stem

LONGEST_FORM = 12
LONGEST_READING = 24
MULTIPLIERS = np.cumprod(np.full(LONGEST_FORM, 0x9E3779B97F4A7C15, np.uint64))


def form_keys(folded: Sequence[str]) -> np.ndarray:
    """The hash of each folded form's first `LONGEST_FORM` characters."""
    return np.array(folded, f"U{LONGEST_FORM}").view(np.uint32).reshape(-1, LONGEST_FORM) @ MULTIPLIERS


def word_keys(words: Iterable[str]) -> np.ndarray:
    return np.fromiter((zlib.crc32(word.encode()) for word in words), np.uint32)


def in_lexicon(words: Sequence[str], lexicon: np.ndarray) -> np.ndarray:
    return np.isin(word_keys(map(stem, words)), lexicon)


def meaning_key(word: str, is_english: bool) -> str:
    """What a gloss and a title's word must share: the stem of an English word, the folded form of a Japanese one."""
    return folded if not is_english and is_romaji(folded := fold_romaji(word)) else stem(word)


def find(table: str, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row of `reading`, `gloss`, `synonym` or `translation` with one of the keys, after the key's position."""
    return expand(*equal_ranges(dictionary()[f"{table}_form"], keys))


@cache
def dictionary() -> Arrays:
    return {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in compiled_folder().glob("*.npy")}
