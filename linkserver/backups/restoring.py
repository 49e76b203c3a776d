"""Replaces the database with a backup in one transaction, whether or not the server is running."""

from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from django.db import OperationalError, transaction
from psycopg import sql

from linkage_core.errors import InputError
from linkserver.backups import archive, folder, migrating
from linkserver.backups.loading import load
from linkserver.backups.schema import execute, listed, tables
from linkserver.home import Home

LOCK_ATTEMPTS = 20


def restore(home: Home, file: ZipFile, manifest: archive.Manifest, replace: bool) -> Path | None:
    """Returns the backup of what was there before, if anything was."""
    earlier = None
    with migrating.all_or_nothing():
        if names := [table.name for table in tables()]:
            if not replace:
                raise InputError(
                    "The database already holds linkserver's data: add --replace to back that up and replace it."
                )
            _shut_others_out(names)
            earlier = folder.keep(home, folder.Occasion.RESTORE, archive.parts())
            _drop(names)
            _empty_cache(home)
        migrating.apply_only(manifest.migrations)
        load(file, manifest)
        migrating.apply_all()
        execute(sql.SQL("ANALYZE {}").format(listed(table.name for table in tables())))
    return earlier


def _shut_others_out(names: list[str]) -> None:
    """No decision may come between the safety backup and the end, and no work on the old data may land in the new.

    The server's processes connect again by themselves, wait for the lock, and then forget what they had cached.
    """
    for _ in range(LOCK_ATTEMPTS):
        _end_other_sessions()
        with suppress(OperationalError), transaction.atomic():
            execute("SET LOCAL lock_timeout = '500ms'")  # sooner than a deadlock is looked for
            execute(sql.SQL("LOCK {}").format(listed(names)))
            execute("SET LOCAL lock_timeout = 0")
            _end_other_sessions()
            return
    raise InputError("Nothing was changed, because another program is using the database: stop it and try again.")


def _end_other_sessions() -> None:
    execute("SELECT pg_stat_clear_snapshot()")
    execute(
        """
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND usename = session_user AND backend_type = 'client backend'
          AND pid <> pg_backend_pid()
        """
    )


def _drop(names: list[str]) -> None:
    """Without CASCADE: a view that someone has built on our tables stops the restore, and is not lost."""
    functions = execute(
        """
        SELECT DISTINCT tgfoid::regprocedure::text FROM pg_trigger
        WHERE NOT tgisinternal AND tgrelid IN (SELECT quote_ident(name)::regclass FROM unnest(%s::text[]) name)
        """,
        names,
    )
    execute(sql.SQL("DROP TABLE {}").format(listed(names)))
    for (function,) in functions:
        execute(f"DROP FUNCTION {function}")


def _empty_cache(home: Home) -> None:
    """Its files are named by their content, so none could be served in error. They are the old data all the same."""
    for path in home.cache.glob("*"):
        with suppress(OSError):
            path.unlink()
