"""Tells the workers which chunks are due."""

from django.db import transaction
from django.db.models.functions import Now

from linkserver.celery import app
from linkserver.jobs.models import Chunk

TASK = "linkserver.run_chunk"


def dispatch() -> None:
    """Send every due chunk that has not been sent. Sending one twice is harmless."""
    for chunk_id in Chunk.objects.due().filter(sent_at=None).order_by("id").values_list("id", flat=True):
        app.send_task(TASK, [chunk_id])
        Chunk.objects.filter(pk=chunk_id).update(sent_at=Now())


def dispatch_on_commit() -> None:
    """If the broker is down, the change stands all the same, and the reaper sends the chunks later."""
    transaction.on_commit(dispatch, robust=True)
