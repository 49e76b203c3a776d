"""The arrays that a job's stages hand to later ones.

An output is a row of .npy files, the first of which names the others. Unlike those in a zip they can be memory-mapped,
so a worker holds only the pages that it reads, and shares them with the others on its host.
"""

import io
import mmap
from collections.abc import Collection, Iterator
from functools import partial
from math import prod
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from linkage_core.arrays import Arrays, gather
from linkserver.blobs import storage
from linkserver.blobs.models import Blob
from linkserver.jobs.models import Job

FORMAT = 1
MAPPED_BYTES = 16 * 1024**2  # a smaller output is not worth a file
ALIGNMENT = 64


def store_output(arrays: Arrays) -> Blob:
    if sum(array.nbytes for array in arrays.values()) >= MAPPED_BYTES:
        return storage.store_and_keep(partial(_write, arrays))
    _write(arrays, file := io.BytesIO())
    file.seek(0)
    return storage.store(file)


def stage_output(job: Job, name: str) -> Arrays:
    """A finished stage's chunks, joined in order."""
    return gather(chunk_outputs(job, name))


def chunk_outputs(job: Job, name: str) -> Iterator[Arrays]:
    blobs = Blob.objects.filter(chunk__job=job, chunk__stage=job.stages.index(name)).order_by("chunk__number")
    return map(_read, blobs)


def discard_outputs(job: Job, keep: Collection[str] = ()) -> None:
    kept = [position for position, name in enumerate(job.stages) if name in keep]
    Blob.objects.filter(chunk__in=job.chunks.exclude(stage__in=kept)).delete()


def _write(arrays: Arrays, file: IO[bytes]) -> None:
    for array in np.array(list(arrays), str), *arrays.values():
        npy.write_array(file, array, (1, 0), allow_pickle=False)
        file.write(bytes(-file.tell() % ALIGNMENT))


def _read(blob: Blob) -> Arrays:
    """They can be written to, or Numba would compile its kernels again for read-only arrays."""
    if blob.size >= MAPPED_BYTES:
        with storage.cached_path(blob).open("rb") as file:
            memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    else:
        memory = mmap.mmap(-1, blob.size)
        memory[:] = storage.read(blob)
    names, *arrays = _arrays_in(memory)
    return dict(zip(names.tolist(), arrays, strict=True))


def _arrays_in(memory: Any) -> Iterator[np.ndarray]:
    while memory.tell() < len(memory):
        npy.read_magic(memory)
        shape, by_columns, dtype = npy.read_array_header_1_0(memory)
        array = np.frombuffer(memory, dtype, prod(shape), memory.tell())
        memory.seek(array.nbytes + -array.nbytes % ALIGNMENT, io.SEEK_CUR)
        yield array.reshape(shape, order="F" if by_columns else "C")
