"""A session advisory lock per chunk. PostgreSQL frees it the moment that its worker dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection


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
        cursor.execute(
            """
            SELECT classid::bigint << 32 | objid::bigint, pid FROM pg_locks
            WHERE locktype = 'advisory' AND objsubid = 1 AND granted
              AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
            """
        )
        return dict(cursor.fetchall())


def end_session(pid: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_terminate_backend(%s)", [pid])
