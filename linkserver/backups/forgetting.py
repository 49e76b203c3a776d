"""After a restore, every process forgets what it remembers of the old database, on whichever host it runs.

A restore ends their sessions and makes every table anew. So a new session that finds another table is the sign.
"""

import sys
from typing import Any

import psycopg
from django.contrib.contenttypes.models import ContentType

_tables_seen: set[tuple[int]] = set()


def forget_if_restored(connection: Any, **_: object) -> None:
    try:
        # It waits for a restore that is under way.
        table = connection.connection.execute("SELECT tableoid FROM django_migrations LIMIT 1").fetchone()
    except psycopg.errors.UndefinedTable:
        return
    except psycopg.Error:
        with connection.wrap_database_errors:
            raise
    if table not in _tables_seen:
        if _tables_seen:
            _forget()
        _tables_seen.add(table)


def _forget() -> None:
    ContentType.objects.clear_cache()
    for name, module in sys.modules.copy().items():
        if name.startswith("linkserver."):
            for value in vars(module).copy().values():
                if hasattr(type(value), "cache_clear") and value.__module__ == name:  # whatever `lru_cache` wraps
                    value.cache_clear()
