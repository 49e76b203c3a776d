import io
import json

import numpy as np
import pytest

from linkage_core.across.alignment import SHIPPED_CRF
from linkage_core.alignment.annotated import Annotated, read_annotated
from linkage_core.alignment.exchange import read_crf
from linkage_core.embeddings.mapping import Examples, fit, read_embeddings
from linkage_core.embeddings.vectors import WordVectors
from linkage_core.errors import InputError

VECTORS = WordVectors(["snow", "rain"], np.eye(2, dtype=np.float32))
ALIGNMENT = {"left": {"title": "Snow"}, "right": {"title": "Snow"}, "terms": [["Snow", "Snow"]]}


def as_npz(arrays):
    np.savez(file := io.BytesIO(), **arrays)
    return file


@pytest.mark.parametrize(
    ("stored", "read"),
    [
        (read_crf(SHIPPED_CRF.read_bytes()).to_json(), lambda stored: read_crf(json.dumps(stored).encode())),
        (Annotated.from_json(ALIGNMENT).to_json(), lambda stored: read_annotated(json.dumps(stored).encode())),
        (VECTORS.to_arrays(), WordVectors.from_arrays),
        (
            fit(VECTORS, VECTORS, Examples(words=[("snow", "rain")])).to_arrays(),
            lambda stored: read_embeddings(as_npz(stored)),
        ),
    ],
    ids=["model", "alignment", "vectors", "mapping"],
)
def test_what_a_later_release_wrote_is_refused(stored, read):
    assert read(stored)
    with pytest.raises(InputError, match="later version of linkserver"):
        read(stored | {"format": stored["format"] + 1})
