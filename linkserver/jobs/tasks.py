"""The only Celery task, and what a worker's processes do besides."""

import logging
import os
import signal
from contextlib import suppress
from typing import Any

from celery import signals
from celery.worker import state
from django.db import Error, close_old_connections

from linkserver.celery import app
from linkserver.jobs import attempt
from linkserver.jobs.dispatch import TASK
from linkserver.jobs.health import announce_worker
from linkserver.jobs.models import Chunk
from linkserver.jobs.pulse import Watch, every, pulse

logger = logging.getLogger(__name__)


@app.task(name=TASK)
def run_chunk(chunk_id: int) -> None:
    close_old_connections()  # PostgreSQL may have restarted since the last chunk
    attempt.run_chunk(chunk_id)


@signals.worker_shutting_down.connect
def excuse_running_chunks(**_: Any) -> None:
    """Whoever stops a worker may not wait for its chunks."""
    with suppress(Error):
        Chunk.objects.filter(pk__in=[request.args[0] for request in state.active_requests]).excuse()


@signals.worker_process_init.connect
def start_child(**_: Any) -> None:
    every(1, pulse)


@signals.worker_ready.connect
def start_parent(sender: Any, **_: Any) -> None:
    """The parent runs no chunks, so it answers for the worker however busy its children are."""
    watch = Watch()

    def watch_children() -> None:
        pulse()
        for pid in watch.frozen(sender.pool.info["processes"]):
            logger.warning("replacing process %s, which is frozen", pid)
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    every(1, watch_children)
    every(1, announce_worker)
    # Celery looks for a dead child the moment that its pipe closes, often too early, and then not for five seconds.
    sender.timer.call_repeatedly(0.1, sender.pool.maintain_pool)
