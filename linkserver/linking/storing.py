"""Writing a run's result, and making it the one that users see."""

from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta
from typing import Any

from django.db import connection
from django.db.models import Max, OuterRef, Subquery
from django.db.models.functions import Now

from linkage_core.links import Link as FoundLink
from linkserver.database import copy_rows, to_json
from linkserver.datasets.models import Record
from linkserver.datasets.selectors import stored_table
from linkserver.decisions.models import Verdict
from linkserver.decisions.selectors import standings
from linkserver.jobs.models import ACTIVE
from linkserver.jobs.outputs import discard_outputs
from linkserver.linking.models import Link, Linkage, NoCandidate, Run, Score

KEPT_FOR_READERS = timedelta(minutes=15)  # a cursor or an open page stays on a replaced run for this long


def store_links(run: Run, found: Iterable[FoundLink]) -> None:
    """Call it inside a transaction. A pair that an earlier run listed keeps its link's id."""
    left, right = stored_table(run.linkage.left).keys, stored_table(run.linkage.other).keys
    columns = ["left_id", "right_id", "rank", "probability", "match", "ask", "evidence"]
    listed = ", ".join(columns)
    rows = ((left[link.left_id], right[link.right_id], *link[2:6], to_json(link.evidence)) for link in found)
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMPORARY TABLE found ON COMMIT DROP AS SELECT {listed} FROM linking_score LIMIT 0")
        copy_rows("found", columns, rows)
        # A subquery and not a join, whose plan could turn quadratic on tables too new to have statistics.
        cursor.execute(
            f"""
            INSERT INTO linking_link (linkage_id, left_id, right_id)
            SELECT %(linkage)s, left_id, right_id FROM found ON CONFLICT DO NOTHING;

            INSERT INTO linking_score (run_id, link_id, {listed})
            SELECT %(run)s, (
                SELECT id FROM linking_link AS link
                WHERE (linkage_id, link.left_id, link.right_id) = (%(linkage)s, found.left_id, found.right_id)
            ), {listed} FROM found
            """,
            {"linkage": run.linkage_id, "run": run.pk},
        )


def store_without_candidates(run: Run, reasons: Mapping[str, str]) -> None:
    keys = stored_table(run.linkage.left).keys
    rows = ((run.pk, keys[source_id], reason) for source_id, reason in reasons.items())
    copy_rows(NoCandidate._meta.db_table, ["run_id", "record_id", "reason"], rows)


def publish(run: Run) -> None:
    earlier = Run.objects.filter(linkage=run.linkage_id).exclude(job__status__in=ACTIVE).defer("labels")
    earlier.filter(replaced_at__lt=Now() - KEPT_FOR_READERS).delete()
    linkage = Linkage.objects.select_for_update(no_key=True).get(pk=run.linkage_id)
    if linkage.run and linkage.run.features_job and linkage.run.features_job_id != run.features_job_id:
        discard_outputs(linkage.run.features_job)
    earlier.filter(replaced_at=None).update(replaced_at=Now())
    Run.objects.filter(pk=run.pk).update(published_at=Now())
    linkage.run = run
    linkage.save(update_fields=["run"])
    list_decided_pairs(linkage)


def list_decided_pairs(linkage: Linkage, only: Collection[Record] = ()) -> None:
    """Add to the visible run each decided pair that it lacks, after its record's other candidates. Hold the lock."""
    if linkage.run_id is None:
        return
    scores = Score.objects.filter(run=linkage.run_id)
    decided = standings(linkage.left, linkage.other).filter(partner__isnull=False)
    if only:
        decided = decided.filter(record__in=only)
    rank = Subquery(scores.filter(left=OuterRef("record"), right=OuterRef("partner")).values("rank"))
    for standing in decided.alias(rank=rank).filter(rank=None):
        pair: dict[str, Any] = {"left_id": standing.record_id, "right_id": standing.partner_id}
        link, _ = Link.objects.get_or_create(linkage=linkage, **pair)
        last = scores.filter(left=standing.record_id).aggregate(last=Max("rank", default=0))["last"]
        same = standing.verdict == Verdict.ACCEPT
        scores.create(run_id=linkage.run_id, link=link, rank=last + 1, probability=float(same), match=same, **pair)
