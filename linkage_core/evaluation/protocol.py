"""The CRF paper's section 4.1: all true pairs among similar false ones, halved ten times, scored by maximum F."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from linkage_core.errors import InputError, gettext_noop
from linkage_core.evaluation.chart import draw_panels
from linkage_core.evaluation.ranking import at_each_threshold
from linkage_core.methods.crf_svm import CrfSvm, fit_svm
from linkage_core.methods.within import WithinLanguage
from linkage_core.tables.table import Role
from linkage_core.task import Task
from linkage_core.threads import same_on_any_cores, side_by_side

SPLITS = 10
RECALLS = np.linspace(0.02, 1, 50)
MAX_PAIRS = 200_000_000  # all of them get a cosine
MAX_SAMPLE = 500_000
MIN_EACH = 10  # true pairs, and false ones
_CELLS = 5_000_000  # cosines at a time


class Sample(NamedTuple):
    left: np.ndarray
    right: np.ndarray
    true: np.ndarray
    cosine: np.ndarray


class Curve(NamedTuple):
    """Means over the splits, as shares from 0 to 1. `_asdict()` is JSON, and `Curve(**that)` reads it back."""

    max_f: float
    deviation: float
    precision: list[float]  # at each of RECALLS


def max_f(task: Task, truth: Iterable[tuple[str, str]], sampling: str = "similarity", k: int = 10) -> dict[str, Curve]:
    """For the paper's features ("crf-svm"), the default method's under the same SVM ("auto"), and "tf-idf"."""
    return curves(task, draw(task, truth, sampling, k))


def draw(task: Task, truth: Iterable[tuple[str, str]], sampling: str, k: int) -> Sample:
    """The k times as many false pairs with the highest cosines; or a random half of twice as many."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    if task.crosses_languages:
        raise InputError(gettext_noop("The CRF paper’s protocol compares records in one language."))
    true = Task(task.left, task.right, dict.fromkeys(truth, True)).labelled
    width = len(task.other)
    wanted = k * len(true["left"]) * (2 if sampling == "random" else 1)
    if len(task.left) * width > MAX_PAIRS or wanted > MAX_SAMPLE:
        raise InputError(gettext_noop("There are too many records or true pairs for the CRF paper’s protocol."))
    texts = []
    for table in (task.left, task.right):
        if table is not None:
            columns = table.columns_with(*set(Role) - {Role.ID, Role.IGNORED})
            texts += [" ".join(row[column] for column in columns) for row in table.rows]
    too_few = InputError(
        gettext_noop("The protocol needs at least %(least)d true pairs and as many false."), least=MIN_EACH
    )
    if min(wanted, len(true["left"])) < MIN_EACH or not any(map(str.isalnum, "".join(texts))):
        raise too_few
    vectors = TfidfVectorizer(token_pattern=r"[^\W\u3400-\u9fff]+|\w").fit_transform(texts)
    ours, theirs = vectors[: len(task.left)], vectors[len(texts) - width :]

    true_keys = true["left"].astype(np.int64) * width + true["right"]
    keys, cosine = np.zeros(0, np.int64), np.zeros(0)
    for start in range(0, len(task.left), step := _CELLS // width + 1):
        block = (ours[start : start + step] @ theirs.T).toarray().round(9)
        if task.deduplicates:
            block[np.tril_indices(len(block), start, width)] = -1
        block.flat[true_keys[(true["left"] >= start) & (true["left"] < start + step)] - start * width] = -1
        better = np.flatnonzero(block > (cosine[-1] if len(cosine) == wanted else -1))
        keys, cosine = np.r_[keys, better + start * width], np.r_[cosine, block.flat[better]]
        best = np.argsort(-cosine, kind="stable")[:wanted]
        keys, cosine = keys[best], cosine[best]
    if sampling == "random":
        keys = np.random.default_rng(0).choice(keys, len(keys) // 2, replace=False)
    if len(keys) < MIN_EACH:
        raise too_few
    keys = np.sort(np.r_[keys, true_keys])
    left, right = np.divmod(keys, width)
    return Sample(left, right, np.isin(keys, true_keys), ours[left].multiply(theirs[right]).sum(1).A1.round(9))


def curves(task: Task, sample: Sample) -> dict[str, Curve]:
    paper, default = (
        each.align(each.analyse(), sample.left, sample.right) for each in (CrfSvm(task), WithinLanguage(task))
    )
    random = np.random.default_rng(0)
    # Each class is halved by itself, so that neither half lacks one.
    orders = (random.permutation(len(sample.true)) for _ in range(SPLITS))
    orders = (order[np.argsort(sample.true[order], kind="stable")] for order in orders)
    halves = [(order[first::2], order[1 - first :: 2]) for order in orders for first in (0, 1)]

    def swept(features: np.ndarray, train: np.ndarray, test: np.ndarray) -> tuple[float, np.ndarray]:
        return _swept(fit_svm(features[train], sample.true[train]).margins(features[test]), sample.true[test])

    with same_on_any_cores():
        found = {
            name: _mean(side_by_side(*(partial(swept, features, *half) for half in halves)))
            for name, features in (("crf-svm", paper[:, 1:]), ("auto", default))
        }
    return found | {"tf-idf": _mean([_swept(sample.cosine[test], sample.true[test]) for _, test in halves])}


def plot(found: Mapping[str, Curve]) -> bytes:
    """The paper's figure 2, as SVG: precision and F at each recall."""
    precision = [np.array(curve.precision) for curve in found.values()]
    panels = {"Precision (%)": precision, "F (%)": [2 * each * RECALLS / (each + RECALLS) for each in precision]}
    names = [f"{name} ({100 * curve.max_f:.1f})" for name, curve in found.items()]
    return draw_panels(panels, names, "Recall (%)", 100 * RECALLS)


def _swept(scores: np.ndarray, true: np.ndarray) -> tuple[float, np.ndarray]:
    """The highest F at any threshold that splits no tie, and the precision where each of RECALLS is reached."""
    taken, right = at_each_threshold(scores, true)
    reached = np.searchsorted(right / true.sum(), RECALLS - 1e-9)
    return float((2 * right / (taken + true.sum())).max()), (right / taken)[reached]


def _mean(splits: list[tuple[float, np.ndarray]]) -> Curve:
    best, precision = zip(*splits, strict=True)
    return Curve(float(np.mean(best)), float(np.std(best)), np.mean(precision, axis=0).round(4).tolist())
