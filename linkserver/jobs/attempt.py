"""One worker's attempt at one chunk: claim it, work, and tell the input's faults from the machine's and our own."""

import errno
import logging
import time
import traceback
from contextlib import nullcontext, suppress

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.db.models import F
from django.db.models.functions import Now
from psycopg import errors

from linkage_core.errors import InputError, gettext_noop
from linkserver.blobs.room import DiskFull, require_room
from linkserver.jobs.claim import Claim
from linkserver.jobs.heartbeat import heartbeat
from linkserver.jobs.kinds import Stage, Superseded, kind_of
from linkserver.jobs.locks import chunk_lock
from linkserver.jobs.logs import about_job
from linkserver.jobs.models import PREPARE, Chunk, Job, Status

MAX_ATTEMPTS = 3
MAX_WITH_EXCUSES = 10  # an input might bring down the database, or the whole machine
CRASHED = gettext_noop("linkserver ran into a fault of its own. Nothing was lost; the job's log has the details.")
GAVE_UP = gettext_noop("The work was interrupted %(count)s times, perhaps for lack of memory or disk space.")
# PostgreSQL's classes of error that pass: a lost connection, a deadlock, a shutdown.
PASSING = ("08", "40", "57")

logger = logging.getLogger(__name__)


def run_chunk(chunk_id: int) -> None:
    with chunk_lock(chunk_id) as locked:
        chunks = Chunk.objects.filter(pk=chunk_id)
        if locked and chunks.due().update(attempt=F("attempt") + 1, heartbeat_at=Now()):
            chunk = chunks.select_related("job").get()
            with about_job(chunk.job_id):
                Attempt(chunk).run()


class Attempt:
    def __init__(self, chunk: Chunk) -> None:
        self.chunk, self.job = chunk, chunk.job
        self.claim, self.kind = Claim(chunk), kind_of(self.job)
        self.stage_name = self.job.stages[chunk.stage]

    def run(self) -> None:
        try:
            self._work_or_fail()
        except Superseded:
            logger.info("stopped: the job has ended, or another worker has the chunk")
        except (OperationalError, InterfaceError) as error:
            logger.warning("the database broke off the work: %s", error)
            if _passes(error):
                self._excuse_when_possible()
        except SystemExit:  # the worker is being stopped
            with suppress(Error):
                self.claim.excuse()
            raise

    def _work_or_fail(self) -> None:
        earlier = self.chunk.attempt - 1
        if earlier - self.chunk.excused.bit_count() >= MAX_ATTEMPTS or earlier >= MAX_WITH_EXCUSES:
            self.claim.fail(InputError(GAVE_UP, count=earlier), crashed=True)
            return
        logger.info("%s, chunk %s, attempt %s", self.stage_name, self.chunk.number, self.chunk.attempt)
        Job.objects.filter(pk=self.job.pk, status=Status.QUEUED).update(status=Status.RUNNING)
        if earlier:
            self.kind.log(gettext_noop("Taking up interrupted work (attempt %(number)s)."), number=self.chunk.attempt)
        try:
            require_room()
            with heartbeat(self.claim, self.kind):
                self._work()
        except InputError as error:
            self.claim.fail(error)
        except Exception as error:
            if _out_of_room(error):
                self.claim.fail(DiskFull())
            elif isinstance(error, Superseded | OperationalError | InterfaceError):
                raise
            else:
                logger.exception("crashed")
                self.claim.fail(InputError(CRASHED), crashed=True, details=traceback.format_exc())

    def _work(self) -> None:
        if self.stage_name == PREPARE:
            stage = Stage(PREPARE, self._plan, writes=True)
        else:
            stage = next(stage for stage in self.kind.stages() if stage.name == self.stage_name)
        with transaction.atomic() if stage.writes else nullcontext():
            arrays = stage.run(self.chunk.number)
            with transaction.atomic():
                self.claim.finish(None if arrays is None else stage.store(arrays))

    def _plan(self, _: int) -> None:
        self.kind.prepare()
        stages = [stage for stage in self.kind.stages() if stage.chunks]
        self.job.stages = [PREPARE, *(stage.name for stage in stages)]
        self.job.save(update_fields=["stages"])
        Chunk.objects.bulk_create(
            Chunk(job=self.job, stage=position, number=number)
            for position, stage in enumerate(stages, start=1)
            for number in range(stage.chunks)
        )

    def _excuse_when_possible(self) -> None:
        for _ in range(settings.FROZEN_SECONDS):
            connection.close()
            with suppress(Error):
                self.claim.excuse()
                return
            time.sleep(1)


def _passes(error: Exception) -> bool:
    state = getattr(error.__cause__, "sqlstate", None)
    return state is None or state.startswith(PASSING)


def _out_of_room(error: Exception) -> bool:
    on_our_disk = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    return on_our_disk or isinstance(error.__cause__, errors.DiskFull)
