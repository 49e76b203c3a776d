"""Making a run the one that users see, with what it found besides its scores."""

from collections.abc import Collection, Mapping
from datetime import timedelta
from typing import Any

from django.db.models import Exists, Max, OuterRef, QuerySet, Subquery
from django.db.models.functions import Greatest, Now

from linkage_core.links import clusters
from linkserver.database import copy_rows
from linkserver.datasets.models import Record
from linkserver.datasets.stored_tables import stored_table
from linkserver.decisions.models import Verdict
from linkserver.decisions.selectors import standings
from linkserver.jobs.models import ACTIVE
from linkserver.linking.clusters import store_clusters
from linkserver.linking.execution import Execution
from linkserver.linking.models import LearnedTerm, Link, Linkage, NoCandidate, Publication, Run, Score
from linkserver.linking.reuse import release
from linkserver.linking.stretches import add_to_stretches

KEPT_FOR_PAGES = timedelta(minutes=5)  # for a request that is still reading a run that has been replaced
KEPT_FOR_CURSORS = timedelta(hours=1)


def store_without_candidates(run: Run, reasons: Mapping[str, str]) -> None:
    keys = stored_table(run.linkage.left).keys_by_id() if reasons else {}
    rows = ((run.pk, keys[source_id], reason) for source_id, reason in reasons.items())
    copy_rows(NoCandidate._meta.db_table, {"run_id": "bigint", "record_id": "bigint", "reason": "text"}, rows)


def store_findings(execution: Execution) -> None:
    """What belongs to the linkage and not to one run, so it is stored in the transaction that publishes the run."""
    linkage = execution.run.linkage
    if linkage.right is None and not _regrouped_during(execution.run):
        keys = stored_table(linkage.left).keys_by_id()
        store_clusters(linkage, [[keys[id_] for id_ in ids] for ids in clusters(execution.task, execution)])
    linkage.learned_terms.all().delete()
    if "learn" in execution:
        from linkage_core.across.learning import learned_glossary

        terms = (LearnedTerm(linkage=linkage, **pair._asdict()) for pair in learned_glossary(execution))
        LearnedTerm.objects.bulk_create(terms, 2000)


def _regrouped_during(run: Run) -> bool:
    """Whether staff have split or merged clusters since its snapshot. It would undo that until the next run ends."""
    regrouped_at = Linkage.objects.select_for_update(no_key=True).get(pk=run.linkage_id).regrouped_at
    return bool(regrouped_at and run.started_at and regrouped_at > run.started_at)


def publish(run: Run) -> None:
    linkage = Linkage.objects.select_for_update(no_key=True).get(pk=run.linkage_id)
    if linkage.run:
        release(linkage.run, run)
    keep(Run.objects.filter(pk=linkage.run_id or 0), KEPT_FOR_PAGES)
    Run.objects.filter(pk=run.pk).update(published_at=Now())
    linkage.run = run
    linkage.save(update_fields=["run"])
    list_decided_pairs(linkage)
    Publication.objects.get_or_create(linkage=linkage, **Link.objects.aggregate(last_link=Max("pk", default=0)))


def delete_old_runs() -> None:
    """Those that nobody sees or is still reading. A linkage's latest stays, since its page tells how that went."""
    followed = Run.objects.filter(Exists(Run.objects.filter(linkage=OuterRef("linkage"), pk__gt=OuterRef("pk"))))
    unseen = followed.exclude(Exists(Linkage.objects.filter(run=OuterRef("pk"))))
    for run in unseen.exclude(job__status__in=ACTIVE).exclude(kept_until__gt=Now()).only("pk"):
        run.delete()


def keep(runs: QuerySet[Run], period: timedelta) -> None:
    runs.update(kept_until=Greatest("kept_until", Now() + period))


def list_decided_pairs(linkage: Linkage, only: Collection[Record | int] = ()) -> None:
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
        said = {"link": link, "rank": last + 1, "probability": float(same), "match": same}
        add_to_stretches(scores.create(run_id=linkage.run_id, **said, **pair))
        if same:
            Run.objects.filter(pk=linkage.run_id).update(counts=None)
