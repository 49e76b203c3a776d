"""One worker's attempt at one chunk: claim it, work, and commit only if it is still ours."""

import logging
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.db.models import Count, F, QuerySet
from django.db.models.functions import Greatest, Now

from linkage_core.errors import InputError, gettext_noop
from linkserver.blobs.models import Blob
from linkserver.blobs.storage import store_arrays
from linkserver.jobs.dispatch import dispatch_on_commit
from linkserver.jobs.kinds import Stage, Superseded, kind_of
from linkserver.jobs.locks import chunk_lock
from linkserver.jobs.models import ACTIVE, PREPARE, Chunk, Job, Status
from linkserver.jobs.services import end_job

MAX_ATTEMPTS = 3
HEARTBEAT_SECONDS = 1
CRASHED = gettext_noop("linkserver ran into a fault of its own. Nothing was lost; the job's log has the details.")
GAVE_UP = gettext_noop("The work was interrupted %(count)s times, perhaps for lack of memory or disk space.")

logger = logging.getLogger(__name__)


def run_chunk(chunk_id: int) -> None:
    with chunk_lock(chunk_id) as locked:
        chunk = Chunk.objects.filter(pk=chunk_id)
        if locked and chunk.due().update(attempt=F("attempt") + 1, heartbeat_at=Now()):
            Attempt(chunk.select_related("job").get()).run()


class Attempt:
    def __init__(self, chunk: Chunk) -> None:
        self.chunk, self.job = chunk, chunk.job
        self.kind = kind_of(self.job)
        self.stage_name = self.job.stages[chunk.stage]

    def run(self) -> None:
        if self.chunk.attempt > MAX_ATTEMPTS:
            self._fail(InputError(GAVE_UP, count=MAX_ATTEMPTS), crashed=True)
            return
        logger.info("job %s: %s, chunk %s", self.job.pk, self.stage_name, self.chunk.number)
        Job.objects.filter(pk=self.job.pk, status=Status.QUEUED).update(status=Status.RUNNING)
        if self.chunk.attempt > 1:
            self.kind.log(gettext_noop("Taking up interrupted work (attempt %(number)s)."), number=self.chunk.attempt)
        try:
            with self._heartbeat():
                self._work()
        except Superseded:
            logger.info("job %s: cancelled, or taken over by another worker", self.job.pk)
        except InputError as error:
            self._fail(error)
        except (OperationalError, InterfaceError):
            logger.exception("job %s: the database failed; the reaper will send the chunk again", self.job.pk)
        except Exception:
            logger.exception("job %s: crashed", self.job.pk)
            self._fail(InputError(CRASHED), crashed=True, details=traceback.format_exc())

    def _work(self) -> None:
        if self.stage_name == PREPARE:
            stage = Stage(PREPARE, self._plan, writes=True)
        else:
            stage = next(stage for stage in self.kind.stages() if stage.name == self.stage_name)
        with transaction.atomic() if stage.writes else nullcontext():
            arrays = stage.run(self.chunk.number)
            with transaction.atomic():
                self._finish(None if arrays is None else store_arrays(arrays))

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

    def _finish(self, output: Blob | None) -> None:
        self._lock_job()
        if not self._still_ours().update(finished_at=Now(), output=output):
            raise Superseded
        self._show_progress(0)
        if self._chunks_of_stage().filter(finished_at=None).exists():
            return
        if self.chunk.stage + 1 == len(self.job.stages):
            end_job(self.job, Status.SUCCEEDED)
        else:
            Job.objects.filter(pk=self.job.pk).update(stage=self.chunk.stage + 1)
            dispatch_on_commit()

    @transaction.atomic
    def _fail(self, error: InputError, crashed: bool = False, details: str = "") -> None:
        self._lock_job()
        if self._still_ours().exists():
            end_job(self.job, Status.FAILED, error, crashed)
            self.kind.log(error.template, **error.values)
            if details:
                self.kind.log("%(details)s", details=details)

    def _lock_job(self) -> None:
        """Chunks end one at a time, so exactly one of them sees that it is the stage's last."""
        Job.objects.select_for_update(no_key=True).filter(pk=self.job.pk).exists()

    def _still_ours(self) -> QuerySet[Chunk]:
        return Chunk.objects.filter(
            pk=self.chunk.pk, attempt=self.chunk.attempt, finished_at=None, job__status__in=ACTIVE
        )

    def _chunks_of_stage(self) -> QuerySet[Chunk]:
        return Chunk.objects.filter(job=self.job, stage=self.chunk.stage)

    def _show_progress(self, fraction_of_chunk: float) -> None:
        counts = self._chunks_of_stage().aggregate(all=Count("id"), finished=Count("finished_at"))
        stages_done = self.chunk.stage + (counts["finished"] + fraction_of_chunk) / counts["all"]
        progress = min(stages_done / len(self.job.stages), 0.99)
        Job.objects.filter(pk=self.job.pk, status__in=ACTIVE).update(progress=Greatest("progress", progress))

    @contextmanager
    def _heartbeat(self) -> Iterator[None]:
        """A thread with a connection of its own, so that its writes are seen while the work's transaction is open."""
        stop = threading.Event()

        def beat() -> None:
            while not stop.wait(HEARTBEAT_SECONDS):
                try:
                    if not self._still_ours().update(heartbeat_at=Now()):
                        self.kind.superseded = True
                    elif self.kind.fraction:
                        self._show_progress(self.kind.fraction)
                except Error:
                    connection.close()  # the next beat connects again
            connection.close()

        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
