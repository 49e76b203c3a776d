"""One language's word vectors, and equation 1: a text is the mean of its words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from linkage_core.arrays import Arrays, offsets
from linkage_core.formats import refuse_later

FORMAT = 1
MAX_WORDS = 500_000  # the most frequent are kept


@dataclass(frozen=True, eq=False)
class WordVectors:
    words: Sequence[str]  # as `tokens` spells them, the most frequent first
    matrix: np.ndarray  # (words, dimensions)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def to_arrays(self, prefix: str = "") -> Arrays:
        return {
            f"{prefix}format": np.array(FORMAT),
            f"{prefix}words": np.frombuffer("\n".join(self.words).encode(), np.uint8),
            f"{prefix}vectors": self.matrix,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], prefix: str = "") -> Self:
        refuse_later(arrays.get(f"{prefix}format", 1), FORMAT)
        return cls(arrays[f"{prefix}words"].tobytes().decode().split("\n"), arrays[f"{prefix}vectors"])

    def known(self, texts: Iterable[Sequence[str]]) -> int:
        """How many words of the texts have a vector."""
        return sum(word in self.rows for words in texts for word in words)

    def means(self, texts: Sequence[Sequence[str]]) -> np.ndarray:
        """Shape (texts, dimensions). Unknown words are left out, and a text of those alone is zero."""
        rows = [[self.rows[word] for word in words if word in self.rows] for words in texts]
        shares = np.array([1 / len(own) for own in rows for _ in own], np.float32)
        columns = np.array([row for own in rows for row in own], np.int64)
        return csr_array((shares, columns, offsets(map(len, rows))), (len(rows), len(self.words))) @ self.matrix


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row at length 1, or still zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
