from django.contrib.auth.models import User
from django.db import transaction

from linkage_core.errors import gettext_noop
from linkserver.accounts.permissions import require
from linkserver.jobs.kinds import Retry, kind_of
from linkserver.jobs.models import Job, Status
from linkserver.web.errors import Conflict


def may_retry(user: User, job: Job) -> bool:
    return bool((retry := _retry_of(job)) and user.has_perm(retry.permission))


@transaction.atomic
def retry_job(user: User, job: Job) -> Job:
    """Start a new job that does the work of one that failed or was cancelled."""
    if (retry := _retry_of(job)) is None:
        raise Conflict(gettext_noop("This job cannot be tried again from here."))
    require(user, retry.permission)
    again = retry.start(user)
    kind_of(job).log(gettext_noop("Tried again by %(user)s."), user=user.get_username())
    return again


def _retry_of(job: Job) -> Retry | None:
    return kind_of(job).retry() if job.status in (Status.FAILED, Status.CANCELLED) else None
