"""Starting and ending jobs."""

import logging
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Least, Now
from django.utils import timezone

from linkage_core.errors import InputError, gettext_noop
from linkserver.accounts.permissions import require
from linkserver.jobs.dispatch import dispatch_on_commit
from linkserver.jobs.kinds import JobKind, kind_of
from linkserver.jobs.locks import end_sessions
from linkserver.jobs.logs import about_job
from linkserver.jobs.models import ACTIVE, PREPARE, Job, Status

logger = logging.getLogger(__name__)


@transaction.atomic
def start_job(
    user: User | None, kind: type[JobKind], subject: str, waits_for: Iterable[Job] = (), **arguments: Any
) -> Job:
    """The calling service checks permission. The job starts once those it waits for have ended, well or badly."""
    job = Job.objects.create(kind=kind.name, subject=subject, arguments=arguments, stages=[PREPARE], created_by=user)
    job.waits_for.add(*waits_for)
    job.chunks.create(stage=0, number=0)
    _log_on_commit(job, f"queued ({kind.name})")
    dispatch_on_commit()
    return job


def postpone(job: Job, delay: timedelta, at_most: timedelta) -> None:
    """Hold back a new job, or one still held back, to `at_most` after it was created. The reaper then sends it."""
    held = Job.objects.filter(pk=job.pk, status=Status.QUEUED).exclude(not_before__lte=Now())
    held.update(not_before=Least(Now() + delay, F("created_at") + at_most))


def hasten(job: Job) -> None:
    """Hold it back no longer."""
    if Job.objects.filter(pk=job.pk, not_before__gt=Now()).update(not_before=Now()):
        dispatch_on_commit()


def may_cancel(user: User, job: Job) -> bool:
    return job.created_by_id == user.pk or user.has_perm("jobs.change_job")


@transaction.atomic
def cancel_job(user: User, job: Job) -> None:
    if not may_cancel(user, job):
        require(user, "jobs.change_job")
    if end_job(job, Status.CANCELLED):
        kind_of(job).log(gettext_noop("Cancelled by %(user)s."), user=user.get_username())


@transaction.atomic
def end_job(job: Job, status: Status, error: InputError | None = None, crashed: bool = False) -> bool:
    """False if it had ended already."""
    changes: dict[str, Any] = {"status": status, "ended_at": timezone.now(), "crashed": crashed}
    if status == Status.SUCCEEDED:
        changes["progress"] = 1
    if error:
        changes |= {"error_template": error.template, "error_values": error.values}
    if not Job.objects.filter(pk=job.pk, status__in=ACTIVE).update(**changes):
        return False
    # A worker that is still at it may hold rows that the cleaning needs.
    end_sessions(job.chunks.filter(finished_at=None).values_list("pk", flat=True))
    job.refresh_from_db()
    _log_on_commit(job, f"{status}: {str(error)!r}" if error else status)
    kind_of(job).clean_up()
    dispatch_on_commit()  # other jobs may have been waiting for this one
    return True


def _log_on_commit(job: Job, event: str) -> None:
    transaction.on_commit(about_job(job.pk)(lambda: logger.info("%s", event)))
