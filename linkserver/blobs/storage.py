"""Writing and reading blobs, a part at a time."""

import hashlib
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import numpy as np
import zstandard
from django.conf import settings
from django.db import transaction

from linkage_core.arrays import Arrays
from linkserver.blobs.models import Blob, Part
from linkserver.blobs.room import require_room
from linkserver.database import binary_cursor

PART_BYTES = 4 * 1024**2
DRAFT_SECONDS = 3600


@transaction.atomic
def store(file: IO[bytes]) -> Blob:
    blob, digest = Blob.objects.create(size=0, parts=0, compressed=True), hashlib.sha256()
    insert = "INSERT INTO blobs_part (blob_id, number, data) VALUES (%s, %s, %b)"
    with binary_cursor() as cursor, cursor.connection.pipeline():  # PostgreSQL writes one part while the next is packed
        while data := file.read(PART_BYTES):
            require_room()
            cursor.execute(insert, [blob.pk, blob.parts, zstandard.compress(data, 1)])
            digest.update(data)
            blob.size += len(data)
            blob.parts += 1
    blob.sha256 = digest.hexdigest()
    blob.save()
    return blob


def read(blob: Blob) -> bytes:
    return b"".join(parts(blob))


def cached_path(blob: Blob) -> Path:
    """A copy on this host's disk, for what is streamed, memory-mapped or read again and again."""
    path: Path = settings.HOME.cache / blob.sha256
    if not path.exists():
        with _draft() as draft:
            with draft.open("wb") as file:
                file.writelines(parts(blob))
            draft.rename(path)
    return path


def store_and_keep(write: Callable[[IO[bytes]], None]) -> Blob:
    """Store what `write` writes, and keep it as this host's copy."""
    with _draft() as draft, draft.open("w+b") as file:
        write(file)
        file.seek(0)
        blob = store(file)
        draft.rename(settings.HOME.cache / blob.sha256)
    return blob


@contextmanager
def _draft() -> Iterator[Path]:
    prune_cache()  # on a host without the reaper, nothing else would
    settings.HOME.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=settings.HOME.cache) as drafts:
        yield Path(drafts) / "draft"


def prune_cache() -> None:
    """Delete this host's copies of deleted blobs, and the drafts of killed workers."""
    paths = list(settings.HOME.cache.glob("*"))
    wanted = set(Blob.objects.filter(sha256__in=[path.name for path in paths]).values_list("sha256", flat=True))
    for path in paths:
        with suppress(FileNotFoundError):  # another process is pruning too
            if path.is_dir():
                if all(part.stat().st_mtime < time.time() - DRAFT_SECONDS for part in (path, *path.iterdir())):
                    shutil.rmtree(path)
            elif path.name not in wanted:
                path.unlink()


def store_arrays(arrays: Arrays) -> Blob:
    """As an .npz file, which can be downloaded as it is."""
    return store_and_keep(lambda file: np.savez(file, allow_pickle=False, **arrays))


def open_arrays(blob: Blob) -> Mapping[str, np.ndarray]:
    """Large arrays, each read from this host's copy when it is asked for."""
    return np.load(cached_path(blob), allow_pickle=False)


def discard(blob: Blob) -> None:
    """Delete a blob, and this host's copy if no other blob has the same bytes."""
    blob.delete()
    if not Blob.objects.filter(sha256=blob.sha256).exists():
        transaction.on_commit(lambda: (settings.HOME.cache / blob.sha256).unlink(missing_ok=True))


def parts(blob: Blob) -> Iterator[bytes]:
    for number in range(blob.parts):
        with binary_cursor() as cursor:
            row = cursor.execute(
                "SELECT data FROM blobs_part WHERE blob_id = %s AND number = %s", [blob.pk, number]
            ).fetchone()
        if row is None:
            raise Part.DoesNotExist(f"Blob {blob.pk} has no part {number}.")
        yield zstandard.decompress(row[0]) if blob.compressed else row[0]
