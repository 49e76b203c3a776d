"""The arrays that a job's stages hand to later ones."""

from collections.abc import Collection

from linkage_core.arrays import Arrays, concatenate
from linkserver.blobs.models import Blob
from linkserver.blobs.storage import read_arrays
from linkserver.jobs.models import Job


def stage_output(job: Job, name: str) -> Arrays:
    """A finished stage's chunks, joined in order."""
    blobs = Blob.objects.filter(chunk__job=job, chunk__stage=job.stages.index(name)).order_by("chunk__number")
    return concatenate([read_arrays(blob) for blob in blobs])


def discard_outputs(job: Job, keep: Collection[str] = ()) -> None:
    kept = [position for position, name in enumerate(job.stages) if name in keep]
    Blob.objects.filter(chunk__in=job.chunks.exclude(stage__in=kept)).delete()
