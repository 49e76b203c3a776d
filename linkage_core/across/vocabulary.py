"""The words of the English side, and the spans of a Japanese lattice that each could stand for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linkage_core.arrays import Arrays, concatenate, expand, join, offsets
from linkage_core.japanese.dictionary import dictionary, find, form_keys, in_lexicon, meaning_key, word_keys
from linkage_core.japanese.lattice import Lattice, Spans, code_points
from linkage_core.japanese.numerals import KANJI_NUMERALS, numbers
from linkage_core.japanese.romaji import is_romaji
from linkage_core.japanese.sounds import LOANED, ROMANISED, loaned_spellings, romanised_spellings
from linkage_core.japanese.trie import LONGEST_WORD, Pieces, Prices, Trie, build_trie, walk
from linkage_core.text.english import terms

# The ways in which a span and a word can be similar: the CRF's first similarities.
KINDS = ("reading", "loanword", "gloss", "numeral", "equal", "learned", "embedding", "synonym")
READING, LOANWORD, GLOSS, NUMERAL, EQUAL, LEARNED, EMBEDDING, SYNONYM = range(len(KINDS))

_PLAIN_GLOSS = 0.89
_ENGLISH_READ_AS_ROMAJI = 0.75  # "pine" and "shore" spell Japanese syllables by chance


class Sounds(NamedTuple):
    trie: Trie
    bounds: np.ndarray  # (spellings + 1,) where each spelling's words start
    word: np.ndarray
    share: np.ndarray


def hits(start: np.ndarray, length: np.ndarray, word: np.ndarray, kind: int, quality: np.ndarray | float) -> Arrays:
    """Spans of a lattice, each with a word that it could stand for."""
    return {
        "start": start,
        "length": length,
        "word": word,
        "kind": np.full(len(word), kind, np.uint8),
        "quality": np.broadcast_to(quality, len(word)).astype(np.float32),
    }


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.is_english = in_lexicon(words, dictionary()["lexicon"])
        self.keys = list(map(meaning_key, words, self.is_english))
        self.is_number = np.array([word.isdigit() for word in words], bool)
        self.meanings = word_keys(self.keys)

    @staticmethod
    def meanings_of(words: Sequence[str]) -> np.ndarray:
        return word_keys(map(meaning_key, words, in_lexicon(words, dictionary()["lexicon"])))

    @cached_property
    def is_name(self) -> np.ndarray:
        """Romanised Japanese, which a Japanese title has to be able to read."""
        return ~self.is_english & np.array([is_romaji(key) for key in self.keys], bool)

    @cached_property
    def romanised(self) -> Sounds:
        return self._sounds(romanised_spellings, np.where(self.is_english, _ENGLISH_READ_AS_ROMAJI, 1))

    @cached_property
    def loaned(self) -> Sounds:
        return self._sounds(loaned_spellings, np.ones(len(self.words)))

    def _sounds(self, spell: Callable[[str], Iterable[tuple[str, float]]], trust: np.ndarray) -> Sounds:
        rows = sorted(
            (spelling, at, share)
            for at, word in enumerate(self.words)
            if word.isascii() and word.isalpha()
            for spelling, share in spell(word)
            if 0 < len(spelling) <= LONGEST_WORD
        )
        spellings, first = np.unique(np.array([row[0] for row in rows], str), return_index=True)
        word = np.array([row[1] for row in rows], np.int64)
        share = np.array([row[2] for row in rows]) * trust[word]
        return Sounds(build_trie(spellings.tolist()), np.r_[first, len(rows)], word, share)

    def find_sounds(self, lattice: Lattice) -> Arrays:
        found = [_heard(lattice, lattice.readings(), self.romanised, ROMANISED, READING)]
        if len((katakana := lattice.katakana()).cost):
            found.append(_heard(lattice, katakana, self.loaned, LOANED, LOANWORD))
        return concatenate(found)

    def find(self, lattice: Lattice) -> Arrays:
        """Every hit that the dictionaries give."""
        found = self.find_sounds(lattice), self._meant(lattice), self._written_alike(lattice), self._quoted(lattice)
        return concatenate(found)

    def _meant(self, lattice: Lattice) -> Arrays:
        """The words of the spans' glosses, and the synonyms of the plainest glosses."""
        span, rows = find("gloss", lattice.forms.form)
        meaning, quality = dictionary()["gloss_meaning"][rows], dictionary()["gloss_quality"][rows]
        glosses = Spans(lattice.forms.start[span], lattice.forms.length[span], meaning)
        plain = np.flatnonzero(quality >= _PLAIN_GLOSS)
        gloss, rows = find("synonym", meaning[plain])
        gloss = plain[gloss]
        synonyms = Spans(glosses.start[gloss], glosses.length[gloss], dictionary()["synonym_meaning"][rows])
        found, numerals = [], offsets(np.isin(lattice.codes, code_points(KANJI_NUMERALS)))
        for spans, kind, qualities in (
            (glosses, GLOSS, quality),
            (synonyms, SYNONYM, quality[gloss] * dictionary()["synonym_quality"][rows]),
        ):
            at, word = join(spans.form, self.meanings)
            # 五十三 is one number, though the dictionaries also know its 五 and its 十.
            kept = ~self.is_number[word] | (numerals[spans.start[at] + spans.length[at]] == numerals[spans.start[at]])
            at, word = at[kept], word[kept]
            found.append(hits(spans.start[at], spans.length[at], word, kind, qualities[at]))
        return concatenate(found)

    def _written_alike(self, lattice: Lattice) -> Arrays:
        """Numbers, and words that the Japanese text has in Latin letters."""
        written = list(_latin_terms(lattice))
        spelt = [text for _, _, text in written]
        at, word = join(self.meanings_of(spelt), self.meanings)
        start, length = np.array([term[:2] for term in written], np.int64).reshape(-1, 2)[at].T
        found = hits(start, length, word, EQUAL, 1.0)
        found["kind"][np.array([text.isdigit() for text in spelt], bool)[at]] = NUMERAL
        return found

    def _quoted(self, lattice: Lattice) -> Arrays:
        """Words that the English side has in Japanese."""
        forms, word = self._in_japanese
        return listed(lattice.spans, forms, word, EQUAL, np.ones(len(word)))

    @cached_property
    def _in_japanese(self) -> tuple[np.ndarray, np.ndarray]:
        word = np.flatnonzero([not word.isascii() for word in self.words])
        return form_keys([self.words[at] for at in word.tolist()]), word


def listed(spans: Spans, forms: np.ndarray, words: np.ndarray, kind: int, quality: np.ndarray) -> Arrays:
    """The hits that a list of Japanese forms with their words gives."""
    span, entry = join(spans.form, forms)
    return hits(spans.start[span], spans.length[span], words[entry], kind, quality[entry])


def _heard(lattice: Lattice, pieces: Pieces, sounds: Sounds, prices: Prices, kind: int) -> Arrays:
    start, length, spelling, quality = walk(pieces, lattice.text_ends, sounds.trie, prices).T
    row, entry = expand(sounds.bounds[spelling], sounds.bounds[spelling + 1])
    return hits(start[row], length[row], sounds.word[entry], kind, quality[row] / 1000 * sounds.share[entry])


def _latin_terms(lattice: Lattice) -> Iterator[tuple[int, int, str]]:
    for at, text in zip(lattice.bounds.tolist(), lattice.texts, strict=False):
        yield from ((at + start, end - start, str(value)) for start, end, value in numbers(text))
        yield from ((at + term.start, term.end - term.start, term.word) for term in terms(text) if term.word.isascii())
