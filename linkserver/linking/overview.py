"""One line per left record, for the linkage's page."""

from collections.abc import Sequence
from typing import NamedTuple

from linkserver.datasets.models import Record
from linkserver.decisions.models import Verdict
from linkserver.decisions.selectors import standings
from linkserver.linking.models import Linkage, NoCandidate, Score
from linkserver.linking.selectors import scores

_SHOWN_FIRST = ("accepted", "proposed", "related", "rejected")


class Line(NamedTuple):
    record: Record
    heading: str
    best: Score | None
    best_heading: str
    no_partner: bool
    reason: str  # why it has no candidate, untranslated


def overview(linkage: Linkage, records: Sequence[Record]) -> list[Line]:
    found = scores(linkage, linkage.run_id).filter(left__in=records).defer("evidence")
    best: dict[int, Score] = {}
    for score in sorted(found, key=lambda score: _SHOWN_FIRST.index(score.status)):
        best.setdefault(score.left_id, score)
    partners = Record.objects.in_bulk([score.right_id for score in best.values()])
    headings = {key: partners[score.right_id].heading(linkage.other) for key, score in best.items()}
    decided = standings(linkage.left, linkage.other).filter(record__in=records, verdict=Verdict.NO_PARTNER)
    alone = set(decided.values_list("record", flat=True))
    missing = NoCandidate.objects.filter(run=linkage.run_id or 0, record__in=records)
    reasons = dict(missing.values_list("record", "reason"))
    return [
        Line(
            record,
            record.heading(linkage.left),
            best.get(record.pk),
            headings.get(record.pk, ""),
            record.pk in alone,
            reasons.get(record.pk, ""),
        )
        for record in records
    ]
