"""Whether retraining the CRF helps, judged only on alignments that neither model has learned from.

The new model learns from every alignment, so it is judged by cross-validation: for each fold, a model trained in the
same way on the other folds stands in for it.
"""

from collections.abc import Callable, Collection, Sequence
from types import ModuleType
from typing import NamedTuple

import numpy as np

from linkage_core.alignment.annotated import Annotated, read_annotated
from linkage_core.alignment.model import Crf

FOLDS = 5
FEWEST = 10  # held-out alignments from which a difference means anything
CHANCE = 0.05


class Comparison(NamedTuple):
    alignments: int
    terms: int
    right_before: int
    right_after: int
    improved: int  # alignments
    worsened: int
    outcome: str  # better, worse, unclear or too_few


def trainer(crosses_languages: bool) -> ModuleType:
    """It has `train_crf`, `marks` and `SHIPPED_ALIGNMENTS`."""
    from linkage_core.across import training as across
    from linkage_core.within import training as within

    return across if crosses_languages else within


def folds(annotated: Sequence[Annotated]) -> list[int]:
    """Each alignment's fold. Those that share a record share a fold."""
    from scipy.cluster.hierarchy import DisjointSet

    records = [[tuple(sorted(record.values.items())) for record in one[:2]] for one in annotated]
    groups = DisjointSet(record for pair in records for record in pair)
    for pair in records:
        groups.merge(*pair)
    numbers: dict[object, int] = {}
    return [numbers.setdefault(groups[left], len(numbers)) % FOLDS for left, _ in records]


def mark_fold(
    annotated: Sequence[Annotated],
    fold: int,
    current: Crf | None,
    learned: Collection[str],
    on_iteration: Callable[[], None] = lambda: None,
) -> np.ndarray:
    """A row for each alignment held out: its terms, and those right by the `current` model and by a retrained one.

    `learned` has the keys of the alignments that the current model was trained on. None is the shipped model.
    """
    training = trainer(annotated[0].crosses_languages)
    known = {*learned, *(one.key for one in read_annotated(training.SHIPPED_ALIGNMENTS.read_bytes()))}
    placed = list(zip(annotated, folds(annotated), strict=True))
    held_out = [one for one, own in placed if own == fold and one.key not in known]
    others = [one for one, own in placed if own != fold]
    if not held_out or not others:
        return np.zeros((0, 3), np.int64)
    before, after = (training.marks(crf, held_out) for crf in (current, training.train_crf(others, on_iteration)))
    return np.column_stack([before[:, 1], before[:, 0], after[:, 0]])


def compare(marks: np.ndarray) -> Comparison:
    """Of every fold's rows. A sign test over alignments, since the terms of one are right or wrong together."""
    from scipy.stats import binomtest

    terms, before, after = marks.sum(0).tolist()
    improved, worsened = int((marks[:, 2] > marks[:, 1]).sum()), int((marks[:, 2] < marks[:, 1]).sum())
    if len(marks) < FEWEST or not terms:
        outcome = "too_few"
    elif (improved - worsened) * (after - before) > 0 and binomtest(improved, improved + worsened).pvalue < CHANCE:
        outcome = "better" if improved > worsened else "worse"
    else:
        outcome = "unclear"
    return Comparison(len(marks), terms, before, after, improved, worsened, outcome)
