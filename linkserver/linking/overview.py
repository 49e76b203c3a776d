"""One line per left record, for the linkage's page."""

from collections.abc import Sequence
from typing import NamedTuple

from linkserver.datasets.models import Record
from linkserver.decisions.models import Verdict
from linkserver.decisions.selectors import standings
from linkserver.linking.models import Linkage, Score
from linkserver.linking.selectors import on_the_right, scores

_SHOWN_FIRST = ("accepted", "proposed", "related", "rejected")


class Line(NamedTuple):
    record: Record
    heading: str
    best: Score | None
    best_heading: str
    no_partner: bool
    outdated: bool
    reason: str  # why it has no candidate, untranslated


def overview(linkage: Linkage, records: Sequence[Record]) -> list[Line]:
    listed = scores(linkage, linkage.run_id).defer("evidence")
    found = [(score, score.left_id, score.right_id) for score in listed.filter(left__in=records)]
    if linkage.right is None:  # a pair of duplicates is stored once, under the smaller id
        found += [(score, score.right_id, score.left_id) for score in listed.filter(on_the_right(linkage, records))]
    found.sort(key=lambda pair: (_SHOWN_FIRST.index(pair[0].status), -pair[0].probability))
    best = {own: score for score, own, _ in reversed(found)}
    partner_keys = {own: partner for _, own, partner in reversed(found)}
    partners = Record.objects.in_bulk(partner_keys.values())
    headings = {own: partners[key].heading(linkage.other) for own, key in partner_keys.items()}
    decided = standings(linkage.left, linkage.other).filter(record__in=records)
    alone = set(decided.filter(verdict=Verdict.NO_PARTNER).values_list("record", flat=True))
    outdated = set(decided.filter(outdated=True).values_list("record", flat=True))
    reasons = dict(linkage.without_candidates.filter(record__in=records).values_list("record", "reason"))
    return [
        Line(
            record,
            record.heading(linkage.left),
            best.get(record.pk),
            headings.get(record.pk, ""),
            record.pk in alone,
            record.pk in outdated,
            reasons.get(record.pk, ""),
        )
        for record in records
    ]
