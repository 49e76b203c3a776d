"""Making a run the one that users see, with what it found besides its scores."""

from collections.abc import Collection, Mapping
from datetime import timedelta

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
    last = Subquery(scores.filter(left=OuterRef("record")).order_by("-rank").values("rank")[:1])
    missing = list(decided.alias(rank=rank).filter(rank=None).values_list("record", "partner", "verdict", last))
    links = [Link(linkage=linkage, left_id=left, right_id=right) for left, right, *_ in missing]
    # The update changes nothing, but gives the id of a link that another run has.
    pair = ["linkage", "left", "right"]
    Link.objects.bulk_create(links, 2000, update_conflicts=True, unique_fields=pair, update_fields=["linkage"])
    ranks, added = {left: highest or 0 for left, *_, highest in missing}, []
    for link, (left, right, verdict, _) in zip(links, missing, strict=True):
        ranks[left], same = ranks[left] + 1, verdict == Verdict.ACCEPT
        said = {"link": link, "rank": ranks[left], "probability": float(same), "match": same}
        added.append(Score(run_id=linkage.run_id, left_id=left, right_id=right, **said))
    for score in Score.objects.bulk_create(added, 2000):
        add_to_stretches(score)
    if any(score.match for score in added):
        Run.objects.filter(pk=linkage.run_id).update(counts=None)
