"""The method of Song, Batjargal and Maeda: mean word vectors, mapped from one language to the other."""

import numpy as np

from linkage_core.embeddings.mapping import Embeddings
from linkage_core.embeddings.own_text import embeddings_from_records
from linkage_core.embeddings.tokens import tokens
from linkage_core.errors import InputError, gettext_noop
from linkage_core.methods.field_weights import FieldWeights


class Embedding(FieldWeights):
    def vectors(self, left: list[str], right: list[str]) -> np.ndarray:
        if self.task.embeddings is None:
            embeddings = embeddings_from_records(self.task, left, right)
        else:
            embeddings = Embeddings.from_arrays(self.task.embeddings)
        words = [[tokens(text) for text in texts] for texts in (left, right)]
        sides = [embeddings.embed(*side) for side in zip(words, embeddings.sources(*words), strict=True)]
        if not all(side.any() for side in sides):
            raise InputError(
                gettext_noop("The word vectors know no word of one side's titles. Check the mapping's two languages.")
            )
        return np.vstack(sides)
