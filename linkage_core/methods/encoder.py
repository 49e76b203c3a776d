"""Equation 2 with a multilingual sentence encoder in place of mean vectors and their mapping."""

import numpy as np

from linkage_core.embeddings.encoder import encode
from linkage_core.methods.field_weights import FieldWeights


class Encoder(FieldWeights):
    def vectors(self, left: list[str], right: list[str]) -> np.ndarray:
        return encode(left + right, self.task.settings.encoder)
