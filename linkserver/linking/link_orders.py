"""A run's links in the orders that REST offers.

An order gives consecutive parts, to be read until the page is full. It starts after `last`, a left record and a rank,
if there is one: a run's scores never change, and those two break every tie.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby
from math import inf, nextafter
from typing import Any

import numpy as np
from django.db.models import Q, QuerySet

from linkserver.database import among, one_of
from linkserver.decisions.models import Verdict
from linkserver.linking.link_filters import filtered
from linkserver.linking.models import AGAINST_THE_ODDS, EVEN, PLAUSIBLE, Linkage, Score
from linkserver.linking.selectors import PROPOSED, STATUSES, from_left, touched
from linkserver.linking.stretches import near_probabilities, unlikely_parts
from linkserver.linking.summaries import Summaries, accepted, joined, undecided

FEW = 300  # records that a part is narrowed down to
Lookups = Mapping[str, Any]


def by_record(linkage: Linkage, run: int, asked: Lookups, last: Sequence[int], count: int) -> Iterator[QuerySet[Any]]:
    listed = filtered(linkage, run, **asked).filter(near_probabilities(run, *_bounds(asked)))
    if last:
        listed = listed.filter(_later(*last))
    if _only(STATUSES[Verdict.ACCEPT], asked):  # PostgreSQL would sort all the accepted links to give the first
        ahead = from_left(linkage).filter(verdict=Verdict.ACCEPT, record__gte=last[0] if last else 0)
        keys = list(ahead.order_by("record").values_list("record", flat=True).distinct()[: count + 1])
        yield listed.filter(left__in=keys)
        listed = listed.filter(left__gt=keys[-1]) if len(keys) > count else listed.none()
    yield listed


def by_probability(
    linkage: Linkage, run: int, asked: Lookups, last: Sequence[int], count: int
) -> Iterator[QuerySet[Any]]:
    listed = filtered(linkage, run, **asked).order_by("-probability", "left_id", "rank")
    (highest, lowest), left = _bounds(asked), 0
    if last:
        score = Score.objects.filter(run=run, left=last[0], rank=last[1]).first()
        if score is None:
            return
        listed = listed.filter(Q(probability__lt=score.probability) | _later(*last), probability__lte=score.probability)
        if score.probability <= highest:
            highest, left = score.probability, score.left_id
    summaries, parts = Summaries(linkage), _indexed_parts(run, highest, left, lowest, count)
    if run == linkage.run_id and summaries.are_kept:  # these filters may hold for no link in a long range
        if _only(STATUSES[Verdict.ACCEPT], asked):
            parts = _listed_parts(summaries.by_percent(accepted), highest)
        elif "answer" in asked:
            parts = _parts_by_answer(summaries, asked["answer"], parts)
        elif _only(PROPOSED, asked) and highest >= PLAUSIBLE and summaries.many_are_reviewed:
            plausible = next(parts)
            parts = chain((plausible & part for part in _listed_parts(summaries.by_percent(undecided), highest)), parts)
    yield from map(listed.filter, parts)


ORDERS = {"record": by_record, "probability": by_probability}


def _indexed_parts(run: int, highest: float, left: int, lowest: float, count: int) -> Iterator[Q]:
    if highest >= PLAUSIBLE:
        yield Q(probability__gte=PLAUSIBLE)
    if lowest < PLAUSIBLE:
        yield from (Q(probability__lt=PLAUSIBLE) & part for part in unlikely_parts(run, highest, left, lowest, count))


def _listed_parts(by_percent: Mapping[int, np.ndarray], highest: float) -> Iterator[Q]:
    """A percent with many of the listed links is read in order. Those of the others are looked up."""
    ahead = (percent for percent in by_percent if percent <= highest * 100)
    for crowded, run_of_percents in groupby(ahead, lambda percent: len(by_percent[percent]) > FEW):
        percents = list(run_of_percents)
        part = Q(probability__gte=_start_of(percents[-1]), probability__lt=_start_of(percents[0] + 1))
        yield part if crowded else part & one_of("left", joined(map(by_percent.__getitem__, percents)))


def _start_of(percent: int) -> float:
    """The least probability that has this PERCENT, which rounding may put beside `percent / 100`."""
    near = nextafter(percent / 100, 0), percent / 100, nextafter(percent / 100, 1)
    return min(one for one in near if one * 100 >= percent) if percent < 100 else inf


def _parts_by_answer(summaries: Summaries, match: bool, parts: Iterator[Q]) -> Iterator[Q]:
    """Few matches are less likely than not, and few other links are more so."""
    linkage, likely = summaries.linkage, Q(probability__gte=EVEN)
    odd = linkage.scores.filter(AGAINST_THE_ODDS, match=match).values("left")
    if match:
        low = joined(keys for percent, keys in summaries.by_percent(accepted).items() if percent < EVEN * 100)
        yield from (likely, ~likely & (among("left", odd) | one_of("left", low)))
    else:
        denied = touched(linkage, verdict__in=[Verdict.REJECT, Verdict.RELATED, Verdict.NO_PARTNER])
        yield likely if odd[10 * FEW :].exists() else likely & among("left", denied.union(odd))
        yield from (~likely & part for part in parts)


def _only(status: str, asked: Lookups) -> bool:
    return set(asked.get("status__in", ())) == {status}


def _bounds(asked: Lookups) -> tuple[float, float]:
    return asked.get("probability__lte", 1.0), asked.get("probability__gte", 0.0)


def _later(left: int, rank: int) -> Q:
    return Q(left__gte=left) & (Q(left__gt=left) | Q(rank__gt=rank))
