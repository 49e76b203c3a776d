"""Brings the database up to this release."""

from collections.abc import Callable

from django.conf import settings

from linkage_core.errors import InputError
from linkserver.backups import archive, folder, migrating, schema
from linkserver.embedded.connections import connect_to_database


def upgrade(say: Callable[[str], None]) -> None:
    connect_to_database()
    _refuse_newer()
    if settings.EMBEDDED_DATABASE and schema.applied_migrations() and migrating.pending():
        say("Backing up the database before the upgrade")
        say(f"Wrote {folder.keep(settings.HOME, folder.Occasion.UPGRADE, archive.snapshot())}")
    say("Bringing the database up to date")
    with migrating.all_or_nothing():
        migrating.apply_all()


def check_up_to_date() -> None:
    _refuse_newer()
    if migrating.pending():
        raise InputError("The database is not up to date: run “linkserver serve”, and wait until it is ready.")


def _refuse_newer() -> None:
    if migrating.unknown(schema.applied_migrations()):
        raise InputError(
            "A newer linkserver has upgraded this database: use that one, or restore a backup from before the upgrade."
        )
