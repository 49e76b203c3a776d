"""The dictionaries as sorted arrays, compiled once into the user's cache folder and mapped into memory from there.

A written form is looked up by a 64-bit hash of its folded spelling, so that every span of a text costs one search.
"""

import fcntl
import hashlib
import logging
import os
import shutil
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from linkage_core.arrays import Arrays, expand
from linkage_core.caches import cache_folder
from linkage_core.japanese.romaji import fold_romaji, is_romaji
from linkage_core.text.stems import stem

LONGEST_FORM = 12
LONGEST_READING = 24
MULTIPLIERS = np.cumprod(np.full(LONGEST_FORM, 0x9E3779B97F4A7C15, np.uint64))
# The arrays depend on the code that folds and stems, so any change to it compiles them anew.
_COMPILED_FROM = (
    "japanese/compilation.py", "japanese/dictionary.py", "japanese/romaji.py", "japanese/sources.py",
    "japanese/spelling.py", "japanese/supplement.csv", "japanese/associations.py", "text/english.py", "text/stems.py",
)  # fmt: skip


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
    known = dictionary()[f"{table}_form"]
    return expand(np.searchsorted(known, keys), np.searchsorted(known, keys, "right"))


@cache
def dictionary() -> Arrays:
    """The compiled arrays. The first call on a machine compiles them, while any other process waits."""
    import jamdict_data

    digest = hashlib.sha256(jamdict_data.__version__.encode())
    for name in _COMPILED_FROM:
        digest.update((files("linkage_core") / name).read_bytes())
    folder = cache_folder() / f"dictionary-{digest.hexdigest()[:16]}"
    if not folder.exists():
        _compile_into(folder)
    return {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}


def _compile_into(folder: Path) -> None:
    from linkage_core.japanese.compilation import compile_dictionary

    folder.parent.mkdir(parents=True, exist_ok=True)
    with (folder.parent / "dictionary.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if folder.exists():
            return
        logging.getLogger(__name__).warning("Compiling the Japanese dictionaries into %s (this once)", folder.parent)
        # The folder appears whole or not at all, whenever the process is killed.
        partial = folder.with_name("dictionary.partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir()
        for name, array in compile_dictionary().items():
            with (partial / f"{name}.npy").open("wb") as file:
                np.save(file, array)
                file.flush()
                os.fsync(file.fileno())
        partial.rename(folder)
