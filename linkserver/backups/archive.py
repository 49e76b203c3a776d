"""A backup: a zip file of each table's rows, and a manifest that names the migrations which made the tables.

It holds no SQL. Unlike pg_dump's, it needs no client program, names no owner, and suits any version of PostgreSQL.
"""

import json
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.db import connection, transaction
from django.utils import timezone

from linkage_core.errors import InputError
from linkage_core.exports.pipe import Pipe
from linkserver.backups import schema
from linkserver.backups.migrating import unknown

FORMAT = 1
MANIFEST = "linkserver-backup.json"
PART_BYTES = 1024**2
# A session's key is stored as it is, so whoever read a backup could take over a sign-in.
LEFT_OUT = {"django_session"}


@dataclass(frozen=True)
class Manifest:
    format: int
    release: str
    created_at: str
    migrations: list[tuple[str, str]]
    tables: list[schema.Table]
    last_ids: list[tuple[str, str, int]]


def snapshot() -> Iterator[bytes]:
    """The database as of one moment, while others go on using it."""
    with transaction.atomic():
        schema.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        schema.override_settings()
        # Migrating and restoring lock this table too. To an earlier snapshot, the tables they rewrite would look empty.
        schema.execute("LOCK django_migrations IN SHARE MODE")
        yield from parts()


def parts() -> Iterator[bytes]:
    """The file, in parts. The caller's transaction keeps the tables from changing."""
    tables = [table for table in schema.tables() if table.name not in LEFT_OUT]
    manifest = Manifest(
        FORMAT,
        version("linkserver"),
        timezone.now().isoformat(timespec="seconds"),
        schema.applied_migrations(),
        tables,
        schema.last_ids([table.name for table in tables]),
    )
    pipe = Pipe()
    with ZipFile(pipe, "w", ZIP_DEFLATED, compresslevel=1) as file, connection.wrap_database_errors:
        file.writestr(MANIFEST, json.dumps(asdict(manifest)))
        for table in tables:
            with (
                file.open(member_of(table), "w", force_zip64=True) as member,
                connection.cursor() as cursor,
                cursor.copy(table.copy("TO STDOUT")) as rows,
            ):
                waiting = bytearray()
                for row in rows:
                    waiting += row
                    if len(waiting) >= PART_BYTES:
                        member.write(waiting)
                        waiting.clear()
                        yield pipe.drain()
                member.write(waiting)
    yield pipe.drain()


def member_of(table: schema.Table) -> str:
    return f"tables/{table.name}"


def open_checked(source: IO[bytes]) -> tuple[ZipFile, Manifest]:
    """Reads every byte, so that a bad file is refused before anything depends on it."""
    try:
        file = ZipFile(source)
        stored = json.loads(file.read(MANIFEST))
        if stored["format"] > FORMAT or unknown(map(tuple, stored["migrations"])):
            raise InputError(
                "This backup was made by a newer linkserver (%(release)s). Upgrade to restore it.",
                release=str(stored["release"]),
            )
        tables = [schema.Table(*table) for table in stored["tables"]]
        manifest = Manifest(**stored | {"tables": tables, "migrations": list(map(tuple, stored["migrations"]))})
        if not tables or file.testzip() or not {*map(member_of, tables)} <= {*file.namelist()}:
            raise BadZipFile
    # RuntimeError: encrypted, or compressed in an unknown way. OSError: a damaged offset.
    except (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError, OSError):
        raise InputError("This is not a linkserver backup, or it is damaged or was cut short.") from None
    return file, manifest
