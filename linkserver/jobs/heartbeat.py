"""A thread beside the work, which says that it is alive, shows its progress, and stops it when it is not wanted."""

import logging
import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context

from django.db import Error, connection

from linkserver.blobs.room import DiskFull, require_room
from linkserver.jobs.claim import Claim
from linkserver.jobs.kinds import JobKind

BEAT_SECONDS = 0.2
GRACE_SECONDS = 0.3  # for the work to stop by itself, which keeps the process and the libraries that it has loaded

logger = logging.getLogger(__name__)
_thread = ThreadPoolExecutor(1)  # it outlasts a chunk, and so does its connection


@contextmanager
def heartbeat(claim: Claim, kind: JobKind) -> Iterator[None]:
    """The thread has a connection of its own, so that its writes are seen while the work's transaction is open."""
    over = threading.Event()

    def keep_beating() -> None:
        while not (kind.superseded or over.wait(BEAT_SECONDS)):
            try:
                kind.superseded = not _beat(claim, kind.fraction)
            except Error:
                connection.close()  # the next beat connects again
        if not over.wait(GRACE_SECONDS):
            logger.info("leaving this process, to stop work that is no longer wanted")
            os._exit(1)  # nothing else interrupts compiled code. Celery starts another process

    beating = _thread.submit(copy_context().run, keep_beating)
    try:
        yield
    finally:
        over.set()
        beating.result()


def _beat(claim: Claim, fraction: float) -> bool:
    """Whether the work should go on."""
    if not claim.renew():
        if claim.finished:  # all that remains is to send the next chunks
            return True
        claim.excuse()
        return False
    try:
        require_room()
    except DiskFull as error:
        claim.fail(error)
        return False
    if fraction:
        claim.show_progress(fraction)
    return True
