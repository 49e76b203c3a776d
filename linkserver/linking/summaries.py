"""Lists of left records that would take a large linkage too long to work out for each request.

A summary keeps such a list as it was at one decision. A reader works out again only the records decided on since.
A decision that commits while a summary is being made may be missed, until the refit that it starts.
"""

import io
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from django.db.models import F, Max, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from linkserver.database import one_of
from linkserver.decisions.models import BatchKind, Decision, Standing, Verdict
from linkserver.linking.models import PLAUSIBLE, Linkage, Summary
from linkserver.linking.selectors import PERCENT, PROPOSED, from_left, likely_links, scores, touched

WORTH_KEEPING = 1000  # left records
MOST_BEHIND = 1000  # records decided on since, beyond which a summary is made again
NONE = np.zeros(0, np.int64)

Groups = dict[str, np.ndarray]  # records' keys
Listing = Callable[[Linkage], QuerySet[Any]]  # rows with a `group` and a left record's `key`


def reviewed(linkage: Linkage) -> QuerySet[Any]:
    """Each current record with a decision in force. Among duplicates, both records of a pair."""
    decided = from_left(linkage).exclude(verdict=Verdict.UNDO).exclude(record__in=linkage.left.records.retired())
    return decided.annotate(group=Value(""), key=F("record")).distinct()


def settled(linkage: Linkage) -> QuerySet[Any]:
    """By verdict, a record for each accepted link and each “no partner”. Among duplicates, both records of a pair."""
    decided = from_left(linkage).filter(verdict__in=[Verdict.ACCEPT, Verdict.NO_PARTNER])
    return decided.annotate(group=F("verdict"), key=F("record"))


def in_bulk(linkage: Linkage) -> QuerySet[Any]:
    """By batch, a record for each of its decisions that is still in force."""
    once = Q() if linkage.right_id else Q(record=F("decision__left"))
    decided: QuerySet[Standing] = from_left(linkage).filter(once, decision__batch_kind=BatchKind.BULK)
    return decided.annotate(group=F("decision__batch"), key=F("record"))


def likely(linkage: Linkage) -> QuerySet[Any]:
    """By percent, a record for each undecided match."""
    return likely_links(linkage).annotate(group=F("percent"), key=F("left"))


def undecided(linkage: Linkage) -> QuerySet[Any]:
    """By percent, a record for each undecided link that is plausible or its best, the most likely first."""
    links = scores(linkage, linkage.run_id).filter(Q(rank=1) | Q(probability__gte=PLAUSIBLE), status=PROPOSED)
    return links.order_by("-probability", "left_id").annotate(group=PERCENT, key=F("left"))


def accepted(linkage: Linkage) -> QuerySet[Any]:
    """By percent, a record for each accepted link."""
    score = linkage.scores.filter(left=OuterRef("record"), right=OuterRef("partner"))
    # A pair of duplicates has a score from one side only, and a pair that is yet to be listed will be certain.
    percent = Coalesce(Subquery(score.values_list(PERCENT)), 99)
    return from_left(linkage).filter(verdict=Verdict.ACCEPT).annotate(group=percent, key=F("record"))


class Summaries:
    """Of the visible run, for one request."""

    def __init__(self, linkage: Linkage) -> None:
        self.linkage = linkage
        self.are_kept = bool(linkage.run_id) and linkage.left.record_count >= WORTH_KEEPING
        self._decided_since: dict[int, np.ndarray] = {}

    def groups(self, listing: Listing) -> Groups:
        if not self.are_kept:
            return _grouped(listing(self.linkage))
        summary = self._stored.get(listing.__name__)
        if summary is None or len(changed := self._changed(summary.last_decision)) > MOST_BEHIND:
            return self._make(listing)
        before = _read(summary.pk, summary.made_at)
        if not len(changed):
            return before
        now = _grouped(listing(self.linkage).filter(one_of("key", changed)))
        kept = {group: keys[~np.isin(keys, changed)] for group, keys in before.items()}
        return kept | {group: np.concatenate([keys, kept.get(group, NONE)]) for group, keys in now.items()}

    def keys(self, listing: Listing) -> np.ndarray:
        return joined(self.groups(listing).values())

    def by_percent(self, listing: Listing) -> dict[int, np.ndarray]:
        """The highest first."""
        groups = {int(percent): keys for percent, keys in self.groups(listing).items()}
        return {percent: groups[percent] for percent in sorted(groups, reverse=True)}

    def counts(self, listing: Listing) -> dict[str, int]:
        return {group: len(keys) for group, keys in self.groups(listing).items()}

    @property
    def many_are_reviewed(self) -> bool:
        """So many that a queue would be slow to pass over them."""
        return self.are_kept and sum(self.counts(reviewed).values()) >= WORTH_KEEPING

    def make_all(self) -> None:
        """So that no reader has to."""
        if self.are_kept:
            for listing in reviewed, settled, in_bulk, likely, accepted:
                self._make(listing)
            if self.many_are_reviewed:
                self._make(undecided)

    @cached_property
    def _stored(self) -> dict[str, Summary]:
        stored = Summary.objects.filter(run=self.linkage.run_id or 0, version=self.linkage.version)
        return {summary.name: summary for summary in stored.defer("groups")}

    def _changed(self, decision: int) -> np.ndarray:
        if decision not in self._decided_since:
            changed: Iterable[dict[str, int]] = touched(self.linkage, decision__gt=decision)[: MOST_BEHIND + 1]
            self._decided_since[decision] = np.array([row["record"] for row in changed], np.int64)
        return self._decided_since[decision]

    def _make(self, listing: Listing) -> Groups:
        as_of = Decision.objects.aggregate(last_decision=Max("pk", default=0)) | {"version": self.linkage.version}
        groups = _grouped(listing(self.linkage))
        np.savez(file := io.BytesIO(), allow_pickle=False, **groups)
        Summary.objects.bulk_create(
            [Summary(run_id=self.linkage.run_id, name=listing.__name__, groups=file.getvalue(), **as_of)],
            update_conflicts=True,
            unique_fields=["run", "name"],
            update_fields=["groups", "made_at", *as_of],
        )
        return groups


def joined(groups: Iterable[np.ndarray]) -> np.ndarray:
    return np.concatenate([NONE, *groups])


def _grouped(rows: QuerySet[Any]) -> Groups:
    groups = defaultdict(list)
    for group, key in rows.values_list("group", "key"):
        groups[group].append(key)
    return {str(group): np.array(keys, np.int64) for group, keys in groups.items()}


@lru_cache(maxsize=20)
def _read(summary: int, made_at: datetime) -> Groups:
    return dict(np.load(io.BytesIO(Summary.objects.get(pk=summary).groups), allow_pickle=False))
