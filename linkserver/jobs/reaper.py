"""Finds the work that a dead worker, a frozen worker or a restarted broker has dropped."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db.models import DateTimeField, Func, Q
from django.db.models.functions import Coalesce, Now

from linkserver.jobs.dispatch import dispatch
from linkserver.jobs.locks import end_sessions, lock_holders
from linkserver.jobs.logs import about_job
from linkserver.jobs.models import Chunk

FROZEN_AFTER = timedelta(seconds=settings.FROZEN_SECONDS)
# A chunk that is only waiting its turn looks the same as a lost one. Its extra message costs a worker two queries.
LOST_AFTER = FROZEN_AFTER / 4
DATABASE_STARTED = Func(function="pg_postmaster_start_time", output_field=DateTimeField())

logger = logging.getLogger(__name__)


def reap(lost_after: timedelta = LOST_AFTER, frozen_after: timedelta = FROZEN_AFTER) -> None:
    holders = lock_holders()
    # A worker may freeze between taking the lock and its first beat.
    held = Chunk.objects.filter(pk__in=holders).alias(heard=Coalesce("heartbeat_at", "sent_at"))
    for chunk in held.filter(heard__lt=Now() - frozen_after):
        with about_job(chunk.job_id):
            logger.warning("ending the database session of a frozen worker")
        end_sessions([chunk.pk])
    free = Chunk.objects.due().exclude(pk__in=holders)
    free.filter(heartbeat_at__lt=DATABASE_STARTED).excuse()
    free.filter(Q(heartbeat_at__isnull=False) | Q(sent_at__lt=Now() - lost_after)).update(
        sent_at=None, heartbeat_at=None
    )
    dispatch()
