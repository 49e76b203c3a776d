from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection
from django.db.models import Exists, F, OuterRef, Q

from linkserver.contradictions.chains import Contradiction, Said, contradictions
from linkserver.datasets.models import Record
from linkserver.decisions.models import Decision, Standing, Verdict
from linkserver.decisions.selectors import last_decisions
from linkserver.linking.models import Linkage

# Only the groups that hold a denial are read, which are few among a hundred thousand accepted links.
_ACCEPTED_AROUND = """
WITH RECURSIVE reached (id) AS (
    SELECT unnest(%s::bigint[])
    UNION
    SELECT partner_id FROM reached
    JOIN decisions_standing ON record_id = reached.id AND verdict = 'accept'
    JOIN datasets_record AS partner ON partner.id = partner_id AND NOT partner.retired
)
SELECT record_id, partner_id, record_dataset_id, partner_dataset_id, decision_id FROM decisions_standing
JOIN datasets_record AS partner ON partner.id = partner_id AND NOT partner.retired
WHERE record_id = ANY(ARRAY(SELECT id FROM reached)) AND verdict = 'accept'
ORDER BY decision_id
"""


class Step(NamedTuple):
    record: Record
    decision: Decision
    partner: Record | None
    seen: int


class Described(NamedTuple):
    chain: list[Step]
    denial: Step
    others: int


def contradictions_in(linkage: Linkage) -> list[Contradiction]:
    """Those with a decision between its datasets. A chain may pass through any other dataset."""
    accepted = Standing.objects.filter(verdict=Verdict.ACCEPT)
    denials = Standing.objects.filter(
        Exists(accepted.filter(record=OuterRef("record"))),
        Q(partner=None) | Q(Exists(accepted.filter(record=OuterRef("partner"))), record__lt=F("partner")),
        verdict__in=[Verdict.REJECT, Verdict.RELATED, Verdict.NO_PARTNER],
        record__retired=False,
    )
    said = [Said(*row) for row in denials.order_by("-decision_id").values_list(*Said._fields)]
    with connection.cursor() as cursor:
        cursor.execute(_ACCEPTED_AROUND, [list({denial.record for denial in said})])
        links = map(Said._make, cursor.fetchall())
    ours = {linkage.left_id, linkage.other.pk}
    return contradictions(links, said, lambda one: {one.record_dataset, one.partner_dataset} == ours)


def described(found: Sequence[Contradiction]) -> list[Described]:
    said = [step for one in found for step in (*one.chain, one.denial)]
    keys = {key for step in said for key in step[:2] if key}
    records, latest = Record.objects.select_related("dataset").in_bulk(keys), last_decisions(keys)
    decisions = Decision.objects.select_related("user", "right_dataset").in_bulk([step.decision for step in said])

    def step(one: Said) -> Step:
        seen = max(latest[key] for key in one[:2] if key)
        return Step(records[one.record], decisions[one.decision], records.get(one.partner), seen)

    return [Described(list(map(step, one.chain)), step(one.denial), one.others) for one in found]
