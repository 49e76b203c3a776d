from collections.abc import Collection, Mapping
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from linkage_core.errors import InputError, gettext_noop
from linkserver.accounts.permissions import require
from linkserver.datasets.models import Dataset, Record
from linkserver.jobs.models import Job, Status
from linkserver.jobs.services import end_job, hasten, postpone, start_job
from linkserver.linking.configuration import configure
from linkserver.linking.jobs import Refit, RunLinkage
from linkserver.linking.models import Linkage
from linkserver.linking.reuse import release
from linkserver.linking.selectors import active_runs
from linkserver.linking.storing import list_decided_pairs

# A refit waits for a pause in the decisions, but not for ever.
REFIT_AFTER = timedelta(seconds=3)
REFIT_AT_LATEST = timedelta(seconds=30)


@transaction.atomic
def start_linkage(
    user: User, left: Dataset, right: Dataset | None = None, settings: Mapping[str, Any] | None = None
) -> tuple[Linkage, Job]:
    """Without `right`, or with the same dataset twice, it deduplicates. Its run waits for the datasets' imports."""
    require(user, "linking.add_linkage")
    keys = {left.pk, (right or left).pk}
    datasets = list(Dataset.objects.select_for_update(no_key=True).filter(pk__in=keys).order_by("pk"))
    if len(datasets) < len(keys):
        raise InputError(gettext_noop("One of the datasets no longer exists: its import may have failed."))
    linkage = Linkage(left=left, right=None if right == left else right)
    configure(linkage, settings or {})
    linkage.save()
    return linkage, _start_run(user, linkage, RunLinkage, [dataset.job for dataset in datasets])


@transaction.atomic
def run_again(user: User, linkage: Linkage, kind: type[RunLinkage] = RunLinkage) -> Job:
    require(user, "linking.change_linkage")
    linkage = Linkage.objects.select_for_update(no_key=True).get(pk=linkage.pk)
    waiting = _waiting_job(linkage)
    if waiting is None or kind.name not in (RunLinkage.name, waiting.kind):
        return _start_run(user, linkage, kind)
    hasten(waiting)
    return waiting


@transaction.atomic
def reconfigure(user: User, linkage: Linkage, changes: Mapping[str, Any]) -> Job:
    """Change some settings and run again. Until that run is finished, the earlier one stays in view."""
    require(user, "linking.change_linkage")
    linkage = Linkage.objects.select_for_update(no_key=True).get(pk=linkage.pk)
    configure(linkage, changes)
    linkage.save(update_fields=["settings", "model", "mapping"])
    return run_again(user, linkage)


@transaction.atomic
def take_in_decision(user: User | None, decided: Linkage, records: Collection[Record | int]) -> None:
    """Show a decision at once in every linkage of the same datasets, and have each learn from it soon."""
    same = Q(left=decided.left_id, right=decided.right_id)
    if decided.right_id:
        same |= Q(left=decided.right_id, right=decided.left_id)
    for linkage in Linkage.objects.select_for_update(no_key=True).filter(same).order_by("pk"):
        list_decided_pairs(linkage, only=records)
        if linkage.run_id or active_runs(linkage).exists():
            job = _waiting_job(linkage) or _start_run(user, linkage, Refit)
            if job.kind == Refit.name:
                postpone(job, REFIT_AFTER, REFIT_AT_LATEST)


@transaction.atomic
def take_in_export(user: User | None, dataset: Dataset) -> None:
    """Run again each linkage of a dataset that is being updated. A run under way would mix old records and new."""
    for linkage in (
        Linkage.objects.select_for_update(no_key=True).filter(Q(left=dataset) | Q(right=dataset)).order_by("pk")
    ):
        for run in active_runs(linkage).exclude(started_at=None):
            end_job(run.job, Status.CANCELLED)
        if not _waiting_job(linkage):
            _start_run(user, linkage, RunLinkage)


def discard_linkage(linkage: Linkage) -> None:
    """The calling service has checked permission, asked the user and locked the row."""
    for run in active_runs(linkage):
        end_job(run.job, Status.CANCELLED)
    if linkage.run:
        release(linkage.run)
    linkage.delete()


def _waiting_job(linkage: Linkage) -> Job | None:
    """The job of a run that has yet to take its snapshot."""
    run = active_runs(linkage).filter(started_at=None).first()
    return run.job if run else None


def _start_run(user: User | None, linkage: Linkage, kind: type[RunLinkage], imports: Collection[Job] = ()) -> Job:
    earlier = [run.job for run in active_runs(linkage)]
    subject = str(linkage) if linkage.right else linkage.left.name
    job = start_job(user, kind, subject, waits_for=[*imports, *earlier], linkage=linkage.pk)
    linkage.runs.create(job=job)
    return job
