"""Vectors and a mapping where none were supplied: the records are the corpus, and the dictionary translates."""

import numpy as np

from linkage_core.embeddings.glossing import Translator
from linkage_core.embeddings.mapping import Embeddings, Examples, fit
from linkage_core.embeddings.skip_gram import train
from linkage_core.embeddings.skip_gram_settings import SkipGram
from linkage_core.embeddings.tokens import tokens
from linkage_core.embeddings.vectors import WordVectors, unit
from linkage_core.errors import InputError, gettext_noop
from linkage_core.task import Task

# Rare words tell records apart, and one thread makes every run alike.
SETTINGS = SkipGram(min_count=1, threads=1, epochs=1)


def embeddings_from_records(task: Task, left: list[str], right: list[str]) -> Embeddings:
    if not task.crosses_languages:
        vectors = _trained(sorted({*left, *right}))
        return Embeddings(vectors, vectors, np.eye(SETTINGS.dimensions, dtype=np.float32), 0, np.empty(0, np.uint32))
    japanese, other = (left, right) if task.left.language == "ja" else (right, left)
    translate = Translator(task.glossary)
    sentences = [(text, translate(text)) for text in japanese]
    source, target = _trained(japanese), _trained(other + [translation for _, translation in sentences])
    return fit(source, target, Examples(sentences))


def _trained(texts: list[str]) -> WordVectors:
    if len({word for text in texts for word in tokens(text)}) < 2:
        raise InputError(gettext_noop("The records' titles have too few words to learn word vectors from."))
    vectors = train(texts, SETTINGS)
    return WordVectors(vectors.words, _spread(vectors.matrix))


def _spread(matrix: np.ndarray) -> np.ndarray:
    """So little text leaves most vectors pointing one way. Without that direction, they differ."""
    return unit(matrix - matrix.mean(axis=0))
