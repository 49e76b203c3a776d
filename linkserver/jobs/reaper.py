"""Finds the work that a dead worker, a frozen worker or a restarted broker has dropped."""

import logging
from datetime import timedelta

from django.db.models import Q
from django.db.models.functions import Now

from linkserver.jobs.dispatch import dispatch
from linkserver.jobs.locks import end_session, lock_holders
from linkserver.jobs.models import Chunk

# A chunk that is only waiting its turn looks the same as a lost one. Its extra message costs a worker two queries.
LOST_AFTER = timedelta(seconds=30)
# Long, because a library that holds the interpreter's lock stops the heartbeat too.
FROZEN_AFTER = timedelta(minutes=2)

logger = logging.getLogger(__name__)


def reap(lost_after: timedelta = LOST_AFTER, frozen_after: timedelta = FROZEN_AFTER) -> None:
    holders = lock_holders()
    # A chunk of a job that has ended counts too: its frozen worker may be holding locks on rows.
    for chunk in Chunk.objects.filter(pk__in=holders, heartbeat_at__lt=Now() - frozen_after):
        logger.warning("job %s: ending the database session of a frozen worker", chunk.job_id)
        end_session(holders[chunk.pk])
    abandoned, lost = Q(heartbeat_at__isnull=False), Q(sent_at__lt=Now() - lost_after)
    Chunk.objects.due().exclude(pk__in=holders).filter(abandoned | lost).update(sent_at=None, heartbeat_at=None)
    dispatch()
