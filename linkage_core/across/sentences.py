"""The optional encoder: how alike two whole titles are, as one more feature and one more source of candidates."""

import numpy as np

from linkage_core.across.alignment import SHIPPED_ALIGNMENTS
from linkage_core.across.analysis import by_language
from linkage_core.across.cells import titles
from linkage_core.across.years import compare_years
from linkage_core.alignment.annotated import read_annotated
from linkage_core.arrays import Arrays
from linkage_core.embeddings.encoder import encode
from linkage_core.task import Task

CANDIDATES, _SHORTLIST = 10, 100
# Comparing every title with every other is quadratic, so beyond this many pairs the encoder proposes no candidates.
MOST_PAIRS_SEARCHED = 2 * 10**9
_COSINES_PER_BLOCK = 2**24


def encode_titles(task: Task) -> Arrays:
    """Each record's first title as a vector, and the `scale`: this encoder's cosines for chance and translation."""
    found = {}
    for side, table in zip(("japanese", "english"), by_language(task), strict=True):
        cells = titles(table)
        first = cells.positions[np.arange(len(table)), (cells.positions > 0).argmax(1)]
        vectors = encode([cells.values[cell] for cell in first.tolist()], task.settings.encoder)
        found[side] = (vectors * (first > 0)[:, None]).astype(np.float16)
    annotated = read_annotated(SHIPPED_ALIGNMENTS.read_bytes())
    known = encode([side.values["title"] for one in annotated for side in (one.left, one.right)], task.settings.encoder)
    cosines = known[::2] @ known[1::2].T
    return found | {"scale": np.array([cosines.mean(), cosines.diagonal().mean()])}


def sentence_features(vectors: Arrays, japanese: np.ndarray, english: np.ndarray) -> Arrays:
    chance, translation = vectors["scale"]
    cosine = np.einsum("ij,ij->i", vectors["japanese"][japanese].astype("f"), vectors["english"][english].astype("f"))
    likeness = (cosine - chance) / max(translation - chance, 0.01)
    return {"sentence": likeness, "close_sentence": np.maximum(likeness - 0.5, 0)}


def nearest_titles(terms: Arrays, records: range, japanese_is_left: bool) -> tuple[np.ndarray, np.ndarray]:
    """The `left` and `right` positions of each record's most alike titles, with a lead for near years."""
    sides = ("japanese", "english") if japanese_is_left else ("english", "japanese")
    (ours, our_years), (theirs, their_years) = ((terms[f"sentence_{side}"], terms[f"years_{side}"]) for side in sides)
    found = [np.empty((2, 0), np.int32)]
    if len(ours) * len(theirs) <= MOST_PAIRS_SEARCHED:
        theirs, count = theirs.astype("f"), min(_SHORTLIST, len(theirs))
        for block in np.array_split(np.array(records), 1 + len(records) * len(theirs) // _COSINES_PER_BLOCK):
            cosines = ours[block].astype("f") @ theirs.T
            right = np.sort(np.argpartition(-cosines, count - 1)[:, :count])
            cosines, left = np.take_along_axis(cosines, right, 1), np.broadcast_to(block[:, None], right.shape)
            gap = compare_years(our_years[left.ravel()], their_years[right.ravel()])["gap"].reshape(right.shape)
            place = np.argsort(np.argsort(0.3 * gap / (gap + 2) - cosines, kind="stable"))
            found.append(np.array([left, right], np.int32)[:, (place < CANDIDATES) & (cosines > 0)])
    left, right = np.concatenate(found, axis=1)
    return left, right
