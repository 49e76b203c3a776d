"""The similarities of title, series, date and artist: for some pairs, or for some records with all the others."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from linkage_core.arrays import Arrays
from linkage_core.embeddings.equations import artist_similarity, date_similarity, people_matrix

Matrix = Any  # dense or sparse
Similarities = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


class Comparison:
    """Over the `terms` of `FieldWeights.analyse`, in which the other table's records start at `first_other`."""

    def __init__(self, terms: Arrays, first_other: int, d_max: float) -> None:
        self.terms, self.first_other, self.d_max = terms, first_other, d_max
        vectors: Matrix = terms["vectors"]
        if "words" in terms:
            shape = len(terms["text_words"]) - 1, int(terms["words"].max(initial=0)) + 1
            vectors = csr_array((vectors, terms["words"], terms["text_words"]), shape)
        self.matrices = {"title": vectors, "series": vectors, "artist": people_matrix(terms)}
        self._distinct: dict[str, tuple[Matrix, np.ndarray]] = {}

    def pairs(self, left: np.ndarray, right: np.ndarray) -> Similarities:
        """Each of shape (pairs,)."""
        right = right + self.first_other

        def products(field: str) -> np.ndarray:
            matrix, rows = self.matrices[field], self.terms[field]
            return (matrix[rows[left]] * matrix[rows[right]]).sum(axis=1)

        return self._similarities(left, right, products)

    def with_all(self, left: np.ndarray) -> Similarities:
        """Each of shape (left, the other table's records)."""

        def products(field: str) -> np.ndarray:
            matrix, rows = self.matrices[field], self.terms[field]
            if field not in self._distinct:
                distinct, places = np.unique(rows[self.first_other :], return_inverse=True)
                others = matrix[distinct].T
                self._distinct[field] = others.tocsr() if issparse(others) else others, places
            others, places = self._distinct[field]
            found = matrix[rows[left]] @ others
            return (found.toarray() if issparse(found) else found).take(places, axis=1)

        return self._similarities(left[:, None], np.arange(self.first_other, len(self.terms["year"])), products)

    def _similarities(self, left: np.ndarray, right: np.ndarray, products: Callable[[str], np.ndarray]) -> Similarities:
        terms = self.terms
        title, series = (
            np.where((terms[field][left] < 0) | (terms[field][right] < 0), np.float32(np.nan), products(field))
            for field in ("title", "series")
        )
        scripts = terms["scripts"][terms["artist"][left]], terms["scripts"][terms["artist"][right]]
        date = date_similarity(terms["year"][left], terms["year"][right], self.d_max)
        return title, series, date, artist_similarity(products("artist"), *scripts)
