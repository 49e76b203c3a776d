"""How well links agree with the true pairs: the embedding paper's section 4.2.4, and what a curator can accept."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from itertools import groupby
from typing import NamedTuple

from linkage_core.errors import InputError, gettext_noop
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


def evaluate(
    links: Iterable[Link], truth: Iterable[Pair], *, deduplicates: bool = False, judged: Set[str] | None = None
) -> Scores:
    """Score links against every true pair.

    Where the truth is known for some left records only, as with the decisions so far, `judged` names those records.
    When deduplicating, a pair is listed once and counts for both its records, which rank it by probability.
    """
    true_pairs = set(truth)
    if deduplicates:
        true_pairs |= {(right, left) for left, right in true_pairs}
        links = _both_ways(links)
    if judged is not None:
        true_pairs = {pair for pair in true_pairs if pair[0] in judged}
        links = (link for link in links if link.left_id in judged)
    if not true_pairs:
        raise InputError(gettext_noop("There are no true pairs to compare the links with."))

    partners: dict[str, set[str]] = defaultdict(set)
    for left, right in true_pairs:
        partners[left].add(right)
    top: dict[str, dict[int, Link]] = defaultdict(dict)
    matches = right_matches = 0
    for link in links:
        if link.rank in DEPTHS:
            top[link.left_id][link.rank] = link
        matches += link.match
        right_matches += link.match and (link.left_id, link.right_id) in true_pairs

    found = [{left: _found(top[left], own, n) for left, own in sorted(partners.items())} for n in DEPTHS]
    best = [
        (ranked[1].probability, (left, ranked[1].right_id) in true_pairs) for left, ranked in top.items() if 1 in ranked
    ]
    return Scores(
        precision_at=[sum(counts.values()) / n / len(partners) for n, counts in zip(DEPTHS, found, strict=True)],
        recall_at=[sum(count / len(partners[left]) for left, count in each.items()) / len(partners) for each in found],
        coverage=_acceptable_in_bulk(best) / len(partners),
        precision=right_matches / max(matches, 1),
        recall=right_matches / len(true_pairs),
        f1=2 * right_matches / (matches + len(true_pairs)),
        records=len(partners),
    )


def _found(ranked: Mapping[int, Link], partners: Set[str], n: int) -> int:
    return sum(link.right_id in partners for rank, link in ranked.items() if rank <= n)


def _acceptable_in_bulk(best: list[tuple[float, bool]]) -> int:
    """The right ones in the longest run of most probable candidates that is precise enough and splits no tie."""
    seen = right = acceptable = 0
    for _, tied in groupby(sorted(best, reverse=True), key=lambda candidate: candidate[0]):
        for _, is_right in tied:
            seen += 1
            right += is_right
        if 100 * right >= BULK_PRECISION * seen:
            acceptable = right
    return acceptable


def _both_ways(links: Iterable[Link]) -> Iterable[Link]:
    candidates = defaultdict(list)
    for link in links:
        candidates[link.left_id].append(link)
        candidates[link.right_id].append(link._replace(left_id=link.right_id, right_id=link.left_id))
    for own in candidates.values():
        own.sort(key=lambda link: (-link.probability, link.right_id))
        yield from (link._replace(rank=rank) for rank, link in enumerate(own, 1))
