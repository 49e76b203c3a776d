"""How well links agree with the true pairs: the embedding paper's section 4.2.4, and what a curator can accept."""

from collections.abc import Iterable, Set
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from linkage_core.errors import InputError, gettext_noop
from linkage_core.garbage import without_collecting
from linkage_core.links import Link

DEPTHS = range(1, 6)  # the n of P@n and R@n
BULK_PRECISION = 95  # per cent

Pair = tuple[str, str]


class Scores(NamedTuple):
    """Shares from 0 to 1. `_asdict()` is JSON, and `Scores(**that)` reads it back."""

    precision_at: list[float]  # P@1 to P@5
    recall_at: list[float]
    coverage: float  # at 95%
    precision: float  # of `match`, as are recall and F1
    recall: float
    f1: float
    records: int  # left records with a partner


@without_collecting()
def evaluate(
    links: Iterable[Link], truth: Iterable[Pair], *, deduplicates: bool = False, judged: Set[str] | None = None
) -> Scores:
    """Score links against every true pair.

    Where the truth is known for some left records only, as with the decisions so far, `judged` names those records.
    When deduplicating, a pair is listed once and counts for both its records, which rank it by probability.
    """
    links = list(links)
    named = [[*chain.from_iterable(some)] for some in (map(attrgetter("left_id", "right_id"), links), truth)]
    ids = sorted(set(chain(*named)))
    number = {id_: at for at, id_ in enumerate(ids)}
    pairs, true_pairs = (np.array([number[id_] for id_ in some], int).reshape(-1, 2) for some in named)
    rank, probability, match = (np.array([*map(attrgetter(name), links)]) for name in ("rank", "probability", "match"))
    if deduplicates:
        pairs, true_pairs = (np.vstack([some, some[:, ::-1]]) for some in (pairs, true_pairs))
        probability, match = np.tile(probability, 2), np.tile(match, 2)
        rank = _ranks(pairs, probability)

    counts = np.array([judged is None or id_ in judged for id_ in ids], bool)
    true_keys = np.unique(true_pairs[counts[true_pairs[:, 0]]] @ [len(ids), 1])
    if not len(true_keys):
        raise InputError(gettext_noop("There are no true pairs to compare the links with."))
    left, true = pairs[:, 0], np.isin(pairs @ [len(ids), 1], true_keys)
    partnered, partners = np.unique(true_keys // len(ids), return_counts=True)
    found = [np.bincount(left[true & (rank <= n)], minlength=len(ids))[partnered] for n in DEPTHS]
    best = counts[left] & (rank == 1)
    matches, right_matches = int(match[counts[left]].sum()), int(match[true].sum())
    return Scores(
        precision_at=[int(each.sum()) / n / len(partners) for n, each in zip(DEPTHS, found, strict=True)],
        recall_at=[sum((each / partners).tolist()) / len(partners) for each in found],
        coverage=_acceptable_in_bulk(probability[best], true[best]) / len(partners),
        precision=right_matches / max(matches, 1),
        recall=right_matches / len(true_keys),
        f1=2 * right_matches / (matches + len(true_keys)),
        records=len(partners),
    )


def at_each_threshold(scores: np.ndarray, true: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many reach each distinct score, from the highest down, and how many of those are true."""
    distinct, which = np.unique(-scores, return_inverse=True)
    return np.bincount(which).cumsum(), np.bincount(which[true], minlength=len(distinct)).cumsum()


def _acceptable_in_bulk(probability: np.ndarray, true: np.ndarray) -> int:
    """The right ones in the longest run of most probable candidates that is precise enough and splits no tie."""
    seen, right = at_each_threshold(probability, true)
    return int(right[100 * right >= BULK_PRECISION * seen].max(initial=0))


def _ranks(pairs: np.ndarray, probability: np.ndarray) -> np.ndarray:
    left, right = pairs.T
    order = np.lexsort([right, -probability, left])
    return (1 + np.arange(len(left)) - np.searchsorted(left[order], left[order]))[np.argsort(order)]
