"""Django's migrations, all in one transaction, so that a failed upgrade or restore changes nothing."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from linkage_core.errors import InputError
from linkserver.backups import schema

Key = tuple[str, ...]  # a migration's app and name


def unknown(migrations: Iterable[Key]) -> bool:
    """Whether a later release has added any of them."""
    return not set(migrations) <= set(MigrationLoader(None).disk_migrations)


def pending() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def all_or_nothing() -> Iterator[None]:
    try:
        with transaction.atomic():
            schema.override_settings()
            yield
    except DatabaseError as error:
        raise InputError(
            "Nothing was changed, because PostgreSQL refused (%(cause)s).", cause=str(error).partition("\n")[0]
        ) from error


def apply_all() -> None:
    if schema.applied_migrations():
        schema.execute("LOCK django_migrations IN EXCLUSIVE MODE")  # one at a time, and after any backup under way
    ContentType.objects.clear_cache()
    call_command(_Migrate(), verbosity=0, skip_checks=True)


def apply_only(migrations: Collection[Key]) -> None:
    """Build an earlier release's tables in an empty database."""
    executor = MigrationExecutor(connection, _run_deferred_checks)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate([], [step for step in everything if (step[0].app_label, step[0].name) in migrations])


def _run_deferred_checks(action: str, *_: object, **__: object) -> None:
    """As a commit would. PostgreSQL alters no table that has some waiting."""
    if action == "apply_success":
        connection.check_constraints()


class _Migrate(migrate.Command):
    migration_progress_callback = staticmethod(_run_deferred_checks)
