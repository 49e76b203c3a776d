"""The embedding similarity: a Japanese word and the English words nearest to it in the embedding paper's space."""

from collections.abc import Mapping, Sequence

import numpy as np

from linkage_core.across.vocabulary import EMBEDDING, Vocabulary, listed
from linkage_core.arrays import Arrays
from linkage_core.embeddings.mapping import Embeddings
from linkage_core.embeddings.tokens import fold_word, tokens
from linkage_core.japanese.dictionary import form_keys
from linkage_core.japanese.lattice import Lattice
from linkage_core.japanese.spelling import fold_kana

NEIGHBOURS = 3
_HUBNESS_SAMPLE, _HUBNESS_NEIGHBOURS = 2000, 10
_BEST_QUALITY = 0.75  # a neighbour is often a related word and no translation


class WordNeighbours:
    def __init__(self, stored: Mapping[str, np.ndarray], texts: Sequence[str], vocabulary: Vocabulary) -> None:
        self.embeddings = embeddings = Embeddings.from_arrays(stored)
        english = [[word] for word in vocabulary.words]
        self.is_source, english_is_source = embeddings.sources([tokens(text) for text in texts[:500]], english)
        vectors = embeddings.embed(english, english_is_source)
        self.words = np.flatnonzero(vectors.any(1))
        self.vectors = vectors[self.words]
        # After a linear mapping a few words are near everything; each is marked down by how near it is to common words.
        common = (embeddings.source if self.is_source else embeddings.target).words[:_HUBNESS_SAMPLE]
        cosines = np.sort(self.vectors @ embeddings.embed([[word] for word in common], self.is_source).T)
        self.hubness = cosines[:, -_HUBNESS_NEIGHBOURS:].mean(1)

    def find(self, lattice: Lattice) -> Arrays:
        written = sorted(
            {
                text[word.start : word.end]
                for text, words in zip(lattice.texts, lattice.words, strict=True)
                for word in words
                if word.has_content
            }
        )
        cosines = self.embeddings.embed([[fold_word(word)] for word in written], self.is_source) @ self.vectors.T
        count = min(NEIGHBOURS, len(self.words))
        nearest = np.argpartition(self.hubness / 2 - cosines, count - 1)[:, :count]
        quality = np.take_along_axis(cosines, nearest, 1).clip(0, _BEST_QUALITY)
        forms = form_keys([fold_kana(word) for word in written])
        return listed(lattice.spans, forms.repeat(count), self.words[nearest.ravel()], EMBEDDING, quality.ravel())
