"""word2vec's text and binary formats, which fastText and GloVe write too. Neither can hold code, as a pickle can."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import IO, BinaryIO

import numpy as np

from linkage_core.embeddings.corpus import unpacked
from linkage_core.embeddings.skip_gram_settings import MAX_DIMENSIONS
from linkage_core.embeddings.tokens import fold_word
from linkage_core.embeddings.vectors import MAX_WORDS, WordVectors
from linkage_core.errors import InputError, gettext_noop

LONGEST_ENTRY = 1 << 16  # bytes

_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d{1,12}) +(\d{1,9})[ \r]*\n")
_TEXT_ENTRY = re.compile(rb"\s*\S+((?:[ \t]+[-+]?[\d.][\d.eE+-]*){2,})[ \t\r]*(?:\n|\Z)")

Entry = tuple[bytes, np.ndarray]


def read_word2vec(file: BinaryIO, on_word: Callable[[], None] = lambda: None) -> WordVectors:
    """The file's first `MAX_WORDS` words. Of two that differ in case or accents alone, the first is kept."""
    with unpacked(file) as (head, stream):
        header = _HEADER.match(head)
        as_text = _TEXT_ENTRY.match(head, header.end() if header else 0)
        if header:
            promised, dimensions = int(header[1]), int(header[2])
            stream.read(header.end())
        else:
            promised, dimensions = 0, len(as_text[1].split()) if as_text else 0
        if not 2 <= dimensions <= MAX_DIMENSIONS:
            raise InputError(
                gettext_noop(
                    "The file holds no word vectors of 2 to %(limit)s dimensions in word2vec's text or binary format."
                ),
                limit=MAX_DIMENSIONS,
            )
        vectors: dict[str, np.ndarray] = {}
        count = 0
        try:
            for word, vector in islice((_text if as_text else _binary)(stream, dimensions), MAX_WORDS):
                if len(vector) != dimensions or not np.isfinite(vector).all():
                    raise ValueError
                vectors.setdefault(fold_word(word.decode("utf-8-sig", errors="replace")), vector)
                count += 1
                on_word()
            if count < min(max(promised, 1), MAX_WORDS):
                raise ValueError
        except ValueError as error:
            raise InputError(
                gettext_noop("Word %(number)s of the file is missing or is not followed by %(count)s numbers."),
                number=count + 1,
                count=dimensions,
            ) from error
    return WordVectors(list(vectors), np.stack(list(vectors.values())))


def _text(stream: IO[bytes], dimensions: int) -> Iterator[Entry]:
    while line := stream.readline(LONGEST_ENTRY):
        if line.strip():
            word, *numbers = line.strip().rsplit(None, dimensions)
            yield word, np.array(numbers, np.float32)


def _binary(stream: IO[bytes], dimensions: int) -> Iterator[Entry]:
    while True:
        word = b"".join(islice(iter(lambda: stream.read(1), b" "), LONGEST_ENTRY)).strip()
        if not (numbers := stream.read(4 * dimensions)):
            return
        yield word, np.frombuffer(numbers, "<f4")


def write_word2vec(vectors: WordVectors, file: IO[bytes]) -> None:
    """In the binary format."""
    entries = zip(vectors.words, vectors.matrix.astype("<f4"), strict=True)
    lines = (b"%s %s\n" % ("_".join(word.split()).encode(), vector.tobytes()) for word, vector in entries)
    file.writelines(chain([b"%d %d\n" % vectors.matrix.shape], lines))
