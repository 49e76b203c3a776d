"""What a worker may write about the chunk that it has claimed. Once the chunk is another's, none of it has effect."""

from django.db import connection, transaction
from django.db.models import Count, QuerySet
from django.db.models.functions import Greatest, Now

from linkage_core.errors import InputError
from linkserver.blobs.models import Blob
from linkserver.jobs.dispatch import dispatch_on_commit
from linkserver.jobs.kinds import Superseded, kind_of
from linkserver.jobs.locks import lock_holders
from linkserver.jobs.models import ACTIVE, Chunk, Job, Status
from linkserver.jobs.services import end_job


class Claim:
    """Made in the session that holds the chunk's lock. The heartbeat uses it from another."""

    def __init__(self, chunk: Chunk) -> None:
        self.chunk, self.job = chunk, chunk.job
        self._session = connection.connection.info.backend_pid
        self.finished = False

    def renew(self) -> bool:
        """False if the job has ended, the chunk has gone to another worker, or the work's session is lost."""
        holds_lock = lock_holders().get(self.chunk.pk) == self._session
        return holds_lock and bool(self._still_ours().update(heartbeat_at=Now()))

    def excuse(self) -> None:
        Chunk.objects.filter(pk=self.chunk.pk).excuse(self.chunk.attempt)

    def show_progress(self, fraction_of_chunk: float) -> None:
        counts = self._chunks_of_stage().aggregate(all=Count("id"), finished=Count("finished_at"))
        stages_done = self.chunk.stage + (counts["finished"] + fraction_of_chunk) / counts["all"]
        progress = min(stages_done / len(self.job.stages), 0.99)
        Job.objects.filter(pk=self.job.pk, status__in=ACTIVE).update(progress=Greatest("progress", progress))

    def finish(self, output: Blob | None) -> None:
        self._lock_job()
        if not self._still_ours().update(finished_at=Now(), output=output):
            raise Superseded
        self.finished = True
        self.show_progress(0)
        if self._chunks_of_stage().filter(finished_at=None).exists():
            return
        if self.chunk.stage + 1 == len(self.job.stages):
            end_job(self.job, Status.SUCCEEDED)
        else:
            Job.objects.filter(pk=self.job.pk).update(stage=self.chunk.stage + 1)
            dispatch_on_commit()

    @transaction.atomic
    def fail(self, error: InputError, crashed: bool = False, details: str = "") -> None:
        self._lock_job()
        if self._still_ours().exists():
            end_job(self.job, Status.FAILED, error, crashed)
            kind_of(self.job).log(error.template, **error.values)
            if details:
                kind_of(self.job).log("%(details)s", details=details)

    def _lock_job(self) -> None:
        """Chunks end one at a time, so exactly one of them sees that it is the stage's last."""
        Job.objects.select_for_update(no_key=True).filter(pk=self.job.pk).exists()

    def _still_ours(self) -> QuerySet[Chunk]:
        return Chunk.objects.filter(
            pk=self.chunk.pk, attempt=self.chunk.attempt, finished_at=None, job__status__in=ACTIVE
        )

    def _chunks_of_stage(self) -> QuerySet[Chunk]:
        return Chunk.objects.filter(job=self.job, stage=self.chunk.stage)
