"""A session advisory lock per chunk. PostgreSQL frees it the moment that its worker dies."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection

_HOLDERS = """
    SELECT classid::bigint << 32 | objid::bigint AS chunk, pid FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 1 AND granted
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""


@contextmanager
def chunk_lock(chunk_id: int) -> Iterator[bool]:
    """Whether the lock was free. Locks with one 64-bit key are all chunks'; other uses take two keys."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [chunk_id])
        (taken,) = cursor.fetchone()
    try:
        yield taken
    finally:
        if taken:
            with suppress(Error), connection.cursor() as cursor:  # a lost session has lost its lock too
                cursor.execute("SELECT pg_advisory_unlock(%s)", [chunk_id])


def lock_holders() -> dict[int, int]:
    """The process id of the database session that holds each locked chunk."""
    with connection.cursor() as cursor:
        cursor.execute(_HOLDERS)
        return dict(cursor.fetchall())


def end_sessions(chunk_ids: Iterable[int]) -> None:
    """Roll back what other workers are doing on these chunks, which frees every lock that they hold."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT pg_terminate_backend(pid) FROM ({_HOLDERS}) AS held"
            " WHERE chunk = ANY(%s::bigint[]) AND pid <> pg_backend_pid()",
            [list(chunk_ids)],
        )
