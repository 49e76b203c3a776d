"""Taking in a file of decisions. The history gains what it lacks, and on each pair the later decision stands."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.utils import timezone

from linkage_core.errors import InputError, gettext_noop
from linkage_core.exports.decisions import Decided, read_decisions
from linkage_core.garbage import without_collecting
from linkserver.accounts.permissions import require
from linkserver.datasets.models import Dataset
from linkserver.decisions.merging import merge_decisions
from linkserver.decisions.models import Decision
from linkserver.linking.models import Linkage
from linkserver.linking.services import take_in_decision
from linkserver.web.files import check_list_size

CLOCK_ERROR = timedelta(days=1)


class Imported(NamedTuple):
    added: int
    known: int  # were here already
    skipped: int  # are about records that are not here


class Named:
    """The records of a dataset that a file names."""

    def __init__(self, dataset: Dataset, ids: set[str]) -> None:
        self.dataset = dataset
        rows = list(dataset.records.filter(source_id__in=ids).values_list("pk", "source_id", "cells"))
        self.keys = {id_: key for key, id_, _ in rows}
        self.titles = {id_: dataset.heading(id_, cells) for _, id_, cells in rows}

    def agrees(self, id_: str, title: str | None) -> bool:
        return id_ in self.titles and title in (None, self.titles[id_])


@transaction.atomic
@without_collecting()
def import_decisions(user: User, linkage: Linkage, file: File, skip_unknown: bool = False) -> Imported:
    """All of the file or none of it. It may come from a linkage of the same datasets the other way round."""
    require(user, "decisions.add_decision")
    lines = read_decisions(check_list_size(file).read())
    ids = {id_ for one in lines.values() for id_ in (one.left_id, one.right_id) if id_}
    sides = Named(linkage.left, ids), Named(linkage.other, ids)
    found = []
    for number, one in _right_way_round(lines, sides).items():
        if one.decided_at > timezone.now() + CLOCK_ERROR:
            raise InputError(gettext_noop("Line %(line)d is dated in the future."), line=number)
        if unknown := [(side, id_) for side, id_, _ in _ends(one, sides) if id_ not in side.keys]:
            if skip_unknown:
                continue
            raise InputError(
                gettext_noop("Line %(line)d names “%(id)s”, which is not in “%(dataset)s”. Nothing was imported."),
                line=number,
                id=unknown[0][1],
                dataset=unknown[0][0].dataset.name,
            )
        changed = not all(side.agrees(id_, title) for side, id_, title in _ends(one, sides))
        found.append((_decision(user, one, sides, number), one.outdated or changed))
    added = merge_decisions(user, linkage.left, linkage.other, found)
    if added:
        take_in_decision(user, linkage, [])
    return Imported(added, len(found) - added, len(lines) - len(found))


def _ends(one: Decided, sides: Sequence[Named]) -> list[tuple[Named, str, str | None]]:
    ends = (sides[0], one.left_id, one.left_title), (sides[1], one.right_id, one.right_title)
    return [(side, id_, title) for side, id_, title in ends if id_]


def _right_way_round(lines: Mapping[int, Decided], sides: Sequence[Named]) -> Mapping[int, Decided]:
    """Many collections number their records from 1, so ids alone would fit the wrong ones."""

    def agreement(way: Mapping[int, Decided]) -> Counter[bool]:
        ends = (end for one in way.values() for end in _ends(one, sides))
        return Counter(side.agrees(id_, title) for side, id_, title in ends if id_ in side.keys)

    ways = [lines, {number: one.swapped() for number, one in lines.items()}]
    best = max(ways, key=lambda way: agreement(way)[True])
    if (counted := agreement(best))[False] >= max(counted[True], 1):
        raise InputError(gettext_noop("The titles in this file are not those of these records. Nothing was imported."))
    return best


def _decision(user: User, one: Decided, sides: Sequence[Named], line: int) -> Decision:
    ends = _ends(one, sides)[:: -1 if one.from_right else 1]
    records = [side.keys[id_] for side, id_, _ in ends]
    if len(set(records)) < len(records):
        raise InputError(gettext_noop("Row %(row)s pairs a record with itself."), row=line)
    own = ends[0][0]
    return Decision(
        left_id=records[0],
        right_id=records[1] if len(records) > 1 else None,
        left_dataset_id=own.dataset.pk,
        right_dataset_id=sides[own is sides[0]].dataset.pk,
        verdict=one.verdict,
        note=one.note,
        user_id=user.pk,
        original_user=one.decided_by,
        original_time=one.decided_at,
        batch=one.batch or None,
        batch_kind=one.batch_kind,
    )
