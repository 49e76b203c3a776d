"""Japanese text cut into words by Sudachi."""

import threading
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

# Sudachi refuses more than 49,149 bytes at once.
_LONGEST = 4000
_FUNCTION_WORDS = {"助詞", "助動詞", "補助記号", "空白"}
_local = threading.local()


class Word(NamedTuple):
    start: int
    end: int
    reading: str  # in katakana, or the word itself where Sudachi does not know it
    lemma: str  # the dictionary form in its usual spelling
    has_content: bool  # false for particles, auxiliaries, punctuation and spaces


@cache
def _dictionary() -> Any:
    from sudachipy import Dictionary

    return Dictionary(dict="core")


def _morphemes(text: str) -> Iterator[tuple[int, Any]]:
    # A tokenizer serves one thread at a time.
    if not hasattr(_local, "tokenizer"):
        _local.tokenizer = _dictionary().tokenizer(mode="A")
    for offset in range(0, len(text), _LONGEST):
        for morpheme in _local.tokenizer.tokenize(text[offset : offset + _LONGEST]):
            yield offset, morpheme


def words(text: str) -> list[Word]:
    """The shortest words that make up the text, which they cover without gaps."""
    return [
        Word(
            offset + word.begin(),
            offset + word.end(),
            word.reading_form(),
            word.normalized_form(),
            word.part_of_speech()[0] not in _FUNCTION_WORDS,
        )
        for offset, word in _morphemes(text)
    ]


def tokenise(text: str) -> list[str]:
    """The words as they are written, without punctuation and spaces."""
    return [surface for _, word in _morphemes(text) if any(map(str.isalnum, surface := word.surface()))]
