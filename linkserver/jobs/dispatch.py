"""Tells the workers which chunks are due."""

from django.db import transaction
from django.db.models.functions import Now

from linkserver.celery import app
from linkserver.jobs.models import Chunk

TASK = "linkserver.run_chunk"
# The rest of a long stage waits for every other job's first chunks, so a large run starves no import or retraining.
SHORT_STAGE = 8
SOON, LATER = 0, 9  # with Redis, the lower goes first


def dispatch() -> None:
    """Send every due chunk that has not been sent. Sending one twice is harmless."""
    if due := dict(Chunk.objects.due().filter(sent_at=None).order_by("id").values_list("id", "number")):
        for chunk_id, number in due.items():
            app.send_task(TASK, [chunk_id], priority=SOON if number < SHORT_STAGE else LATER)
        with transaction.atomic():  # waiting for one row while holding others could end in a deadlock
            free = Chunk.objects.filter(pk__in=due).select_for_update(no_key=True, skip_locked=True)
            Chunk.objects.filter(pk__in=free).update(sent_at=Now())


def dispatch_on_commit() -> None:
    """If the broker is down, the change stands all the same, and the reaper sends the chunks later."""
    transaction.on_commit(dispatch, robust=True)
