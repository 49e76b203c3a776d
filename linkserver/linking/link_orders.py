"""A run's links in the orders that REST offers.

An order gives consecutive parts, to be read until the page is full. It starts after `last`, a left record and a rank,
if there is one: a run's scores never change, and those two break every tie.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

from django.db.models import Q, QuerySet

from linkserver.database import among, one_of
from linkserver.decisions.models import Verdict
from linkserver.linking.link_filters import filtered
from linkserver.linking.models import PLAUSIBLE, Linkage, Score
from linkserver.linking.selectors import PROPOSED, STATUSES, from_left
from linkserver.linking.stretches import near_probabilities, unlikely_parts
from linkserver.linking.summaries import Summaries, joined, surprising, undecided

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
    summaries = Summaries(linkage) if run == linkage.run_id else None
    if highest >= PLAUSIBLE:
        plausible = listed.filter(probability__gte=PLAUSIBLE)
        if summaries and _only(PROPOSED, asked) and summaries.many_are_reviewed:
            yield from map(plausible.filter, _undecided_parts(summaries, highest))
        else:
            yield plausible
    if lowest < PLAUSIBLE:
        unlikely = listed.filter(probability__lt=PLAUSIBLE)
        if summaries and (asked.get("answer") or _only(STATUSES[Verdict.ACCEPT], asked)):
            matches = Score.objects.filter(run=run, match=True, probability__lt=PLAUSIBLE).values("left")
            yield unlikely.filter(one_of("left", summaries.keys(surprising)) | among("left", matches))
        else:
            yield from map(unlikely.filter, unlikely_parts(run, highest, left, lowest, count))


ORDERS = {"record": by_record, "probability": by_probability}


def _undecided_parts(summaries: Summaries, highest: float) -> list[Q]:
    """Where nearly every link has been accepted, the few that are left are looked up and not come across."""
    ahead = {percent: keys for percent, keys in summaries.by_percent(undecided).items() if percent <= highest * 100}
    totals = accumulate(map(len, ahead.values()))
    crowded = next((percent for percent, total in zip(ahead, totals, strict=True) if total > FEW), -1)
    above = Q(probability__gt=(crowded + 1) / 100)
    few = one_of("left", joined(keys for percent, keys in ahead.items() if percent > crowded))
    return [above & few, ~above]


def _only(status: str, asked: Lookups) -> bool:
    return set(asked.get("status__in", ())) == {status}


def _bounds(asked: Lookups) -> tuple[float, float]:
    return asked.get("probability__lte", 1.0), asked.get("probability__gte", 0.0)


def _later(left: int, rank: int) -> Q:
    return Q(left__gte=left) & (Q(left__gt=left) | Q(rank__gt=rank))
