"""Section 3.2: the matrix W that takes one language's vectors to the other's."""

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import IO, NamedTuple, Self

import numpy as np

from linkage_core.arrays import Arrays
from linkage_core.embeddings.tokens import tokens
from linkage_core.embeddings.vectors import WordVectors, unit
from linkage_core.errors import InputError, gettext_noop
from linkage_core.formats import refuse_later

FORMAT = 1
RIDGE = 0.01  # 600 pairs are few for 40,000 weights
TITLE_WEIGHT = 3.0  # how many sentence pairs one title pair counts for
TWO_LANGUAGES = 0.2  # collections whose shares of known words differ by less are in one language

TextPairs = Sequence[tuple[str, str]]
Words = Sequence[Sequence[str]]  # of each of some texts


class Examples(NamedTuple):
    """Translations to fit the mapping to. In each list, either language may be the first."""

    sentences: TextPairs = ()
    words: TextPairs = ()  # section 3.1's other model; a pair of more than two words is left out
    titles: TextPairs = ()  # section 4.2.2's refinement
    links: TextPairs = ()  # the titles of accepted links, which refine it likewise


@dataclass(frozen=True, eq=False)
class Embeddings:
    source: WordVectors
    target: WordVectors
    matrix: np.ndarray  # (source dimensions, target dimensions): W transposed
    pairs: int  # how many it was fitted to
    titles: np.ndarray  # the `title_key` of each title that refined it, which no evaluation may count

    def embed(self, texts: Words, is_source: bool) -> np.ndarray:
        """Unit vectors in the target's space, of shape (texts, dimensions); zero where no word is known."""
        return unit(self.source.means(texts) @ self.matrix if is_source else self.target.means(texts))

    def sources(self, left: Words, right: Words) -> tuple[bool, bool]:
        """Whether each of two collections is in the source language, going by the share of words that each knows."""
        lean = [
            (self.source.known(texts) - self.target.known(texts)) / max(1, sum(map(len, texts)))
            for texts in (left, right)
        ]
        if abs(lean[0] - lean[1]) > TWO_LANGUAGES:
            return lean[0] > lean[1], lean[1] > lean[0]
        return sum(lean) > 0, sum(lean) > 0

    def to_arrays(self) -> Arrays:
        arrays = {"format": np.array(FORMAT), "matrix": self.matrix, "pairs": np.array(self.pairs)}
        return arrays | self.source.to_arrays("source_") | self.target.to_arrays("target_") | {"titles": self.titles}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        refuse_later(arrays["format"], FORMAT)
        source, target = (WordVectors.from_arrays(arrays, side) for side in ("source_", "target_"))
        return cls(source, target, arrays["matrix"], int(arrays["pairs"]), arrays["titles"])


def title_key(title: str) -> int:
    return zlib.crc32(" ".join(tokens(title)).encode())


def fit(source: WordVectors, target: WordVectors, examples: Examples, orthogonal: bool = False) -> Embeddings:
    """The W that minimises Σ‖Wx − y‖² over the pairs' mean vectors; if `orthogonal`, the best rotation."""
    sentences, words, titles, links = (_oriented(source, target, pairs) for pairs in examples)
    plain = sentences + [(x, y) for x, y in words if len(x) == len(y) == 1]
    pairs = plain + titles + links
    x, y = unit(source.means([x for x, _ in pairs])), unit(target.means([y for _, y in pairs]))
    weights = np.where(np.arange(len(pairs)) < len(plain), 1, TITLE_WEIGHT) * x.any(axis=1) * y.any(axis=1)
    if not weights.any():
        raise InputError(gettext_noop("No pair has a word with a vector on both sides. Check the two languages."))
    weighted = x.T * weights
    if orthogonal:
        u, _, v = np.linalg.svd(weighted @ y, full_matrices=False)
        matrix = u @ v
    else:
        matrix = np.linalg.solve(weighted @ x + RIDGE * np.eye(x.shape[1]), weighted @ y)
    keys = np.array([title_key(title) for pair in (*examples.titles, *examples.links) for title in pair], np.uint32)
    return Embeddings(source, target, matrix.astype(np.float32), int(np.count_nonzero(weights)), np.unique(keys))


def _oriented(source: WordVectors, target: WordVectors, pairs: TextPairs) -> list[tuple[list[str], list[str]]]:
    """The words of each pair, those in the source language first."""
    first, second = ([tokens(pair[side]) for pair in pairs] for side in (0, 1))
    if source.known(first) + target.known(second) < source.known(second) + target.known(first):
        first, second = second, first
    return list(zip(first, second, strict=True))


def write_embeddings(embeddings: Embeddings, file: IO[bytes]) -> None:
    np.savez(file, allow_pickle=False, **embeddings.to_arrays())


def read_embeddings(file: IO[bytes]) -> Embeddings:
    try:
        with np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            found = Embeddings.from_arrays(arrays)
        for vectors, dimensions in zip((found.source, found.target), found.matrix.shape, strict=True):
            if vectors.matrix.shape != (len(vectors.words), dimensions) or vectors.matrix.dtype.kind != "f":
                raise ValueError
    except (KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(gettext_noop("This is not a mapping that this version of linkserver wrote.")) from error
    return found
