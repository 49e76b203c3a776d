"""The lattice: every span of a text with all its readings and meanings, where one tokenisation would misread it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from linkage_core.arrays import offsets
from linkage_core.japanese.dictionary import LONGEST_FORM, LONGEST_READING, MULTIPLIERS, dictionary, find, form_keys
from linkage_core.japanese.romaji import romanise
from linkage_core.japanese.spelling import fold_kana, fold_spelling
from linkage_core.japanese.trie import Pieces, letter_matrix
from linkage_core.japanese.words import Word, words

# What it costs to read past a character: 佐夜ノ中山 is also Sayonakayama.
_SKIPS = {"の": 0.1, "が": 0.12, "乃": 0.1, "・": 0.05, " ": 0.15}
_KANA = re.compile("[ぁ-ゖァ-ヶー]+")


class Spans(NamedTuple):
    """Places in a lattice's texts, which are laid end to end."""

    start: np.ndarray
    length: np.ndarray
    form: np.ndarray  # the key that the dictionaries know it by


@lru_cache(maxsize=1 << 16)
def _letters(katakana: str) -> str:
    return romanise(fold_kana(katakana)) if _KANA.fullmatch(katakana) else ""


class Lattice:
    def __init__(self, texts: Sequence[str]) -> None:
        """`texts` are modernised."""
        self.texts = texts
        self.bounds = offsets(map(len, texts))
        self.text_of = np.repeat(np.arange(len(texts)), np.diff(self.bounds))
        self.text_ends = self.bounds[1:][self.text_of]
        self.codes = code_points(fold_kana("".join(texts)))

    @cached_property
    def words(self) -> list[list[Word]]:
        return list(map(words, self.texts))

    def placed_words(self) -> Iterator[tuple[int, Word]]:
        """Each word, after where its text starts."""
        return ((at, word) for at, found in zip(self.bounds.tolist(), self.words, strict=False) for word in found)

    @cached_property
    def spans(self) -> Spans:
        """Every span that is short enough to be in a dictionary."""
        padded = np.pad(self.codes, (0, LONGEST_FORM))
        windows = np.lib.stride_tricks.sliding_window_view(padded, LONGEST_FORM)[: len(self.codes)]
        keys = np.cumsum(windows * MULTIPLIERS, axis=1)
        start, last = np.nonzero(np.arange(LONGEST_FORM) < (self.text_ends - np.arange(len(self.codes)))[:, None])
        return Spans(start, last + 1, keys[start, last])

    @cached_property
    def forms(self) -> Spans:
        """The spans, and each inflected or oddly spelt word under its dictionary form."""
        joined = "".join(self.texts)
        inflected = [
            (at + word.start, word.end - word.start, fold_spelling(word.lemma))
            for at, word in self.placed_words()
            if word.has_content and word.lemma != joined[at + word.start : at + word.end]
        ]
        places = np.array([word[:2] for word in inflected], np.int64).reshape(-1, 2)
        lemmas = (*places.T, form_keys([word[2] for word in inflected]))
        return Spans(*map(np.concatenate, zip(self.spans, lemmas, strict=True)))

    def readings(self) -> Pieces:
        """What the dictionaries and Sudachi read each span as."""
        read = [
            (at + word.start, word.end - word.start, letters, 0.0)
            for at, word in self.placed_words()
            if 0 < len(letters := _letters(word.reading)) <= LONGEST_READING
        ]
        for character, cost in _SKIPS.items():
            read += [(at, 1, "", cost) for at in np.flatnonzero(self.codes == ord(character)).tolist()]
        return self._pieces(np.arange(len(self.spans.start)), read)

    def katakana(self) -> Pieces:
        """The readings of katakana alone, a syllable at a time. In a text without kanji, hiragana counts too."""
        written = code_points("".join(self.texts))
        has_kanji = np.bincount(self.text_of, written >= 0x3400, len(self.texts)) > 0
        is_kana = (written <= ord("ー")) & (written >= np.where(has_kanji[self.text_of], ord("ァ"), ord("ぁ")))
        is_small = np.isin(self.codes, code_points("ゃゅょぁぃぅぇぉ"))
        start, length, _ = self.spans
        ends_small, before_small = is_small[start + length - 1], np.r_[is_small, False][start + length]
        return self._pieces(np.flatnonzero(is_kana[start] & (length == 1 + ends_small) & ~before_small), [])

    def _pieces(self, spans: np.ndarray, more: Sequence[tuple[int, int, str, float]]) -> Pieces:
        found, rows = find("reading", self.spans.form[spans])
        columns = (
            self.spans.start[spans[found]],
            self.spans.length[spans[found]],
            dictionary()["reading_letters"][rows],
            dictionary()["reading_cost"][rows],
        )
        start, length, letters, cost = (
            np.r_[column, np.array([piece[at] for piece in more], column.dtype)] for at, column in enumerate(columns)
        )
        order = np.argsort(start, kind="stable")
        bounds = offsets(np.bincount(start, minlength=len(self.codes)))
        return Pieces(bounds, length[order], letter_matrix(letters[order], LONGEST_READING), cost[order])


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
