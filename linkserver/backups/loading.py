"""Filling empty tables with a backup's rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import ZipFile

from django.db import connection
from psycopg import sql

from linkage_core.errors import InputError
from linkserver.backups import archive
from linkserver.backups.schema import execute, listed, tables

# How to set aside, and bring back, each of our triggers, foreign keys, other keys and indexes; in that order.
_GUARDS = """
WITH ours AS (SELECT quote_ident(name)::regclass AS own FROM unnest(%s::text[]) name)
SELECT 0, format('ALTER TABLE %%s DISABLE TRIGGER USER', own), format('ALTER TABLE %%s ENABLE TRIGGER USER', own)
FROM ours
UNION ALL
SELECT CASE contype WHEN 'f' THEN 1 ELSE 2 END, format('ALTER TABLE %%s DROP CONSTRAINT %%I', own, conname),
    format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', own, conname, pg_get_constraintdef(oid))
FROM ours JOIN pg_constraint ON conrelid = own WHERE contype IN ('f', 'p', 'u')
UNION ALL
SELECT 3, format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
FROM ours JOIN pg_index ON indrelid = own WHERE indexrelid NOT IN (SELECT conindid FROM pg_constraint)
ORDER BY 1, 2
"""


def load(file: ZipFile, manifest: archive.Manifest) -> None:
    names = [table.name for table in tables()]
    if {table.name for table in manifest.tables} != set(names) - archive.LEFT_OUT:
        raise InputError("Nothing was changed, because the backup's tables are not those that linkserver makes.")
    with _unguarded(names):
        execute(sql.SQL("TRUNCATE {} RESTART IDENTITY").format(listed(names)))  # migrations may have added rows
        for table in manifest.tables:
            with (
                file.open(archive.member_of(table)) as member,
                connection.cursor() as cursor,
                connection.wrap_database_errors,
                cursor.copy(table.copy("FROM STDIN")) as rows,
            ):
                while part := member.read(archive.PART_BYTES):
                    rows.write(part)
    for numbered in manifest.last_ids:
        execute("SELECT setval(pg_get_serial_sequence(quote_ident(%s), %s), %s)", *numbered)


@contextmanager
def _unguarded(names: list[str]) -> Iterator[None]:
    """A key that is brought back checks every row, far sooner than it would one by one."""
    guards = execute(_GUARDS, names)
    for _, set_aside, _ in guards:
        execute(set_aside)
    yield
    for _, _, bring_back in reversed(guards):
        execute(bring_back)
