"""Our tables, as PostgreSQL has them now. The models would not do: the database may be of another release."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from psycopg import sql


class Table(NamedTuple):
    name: str
    columns: list[str]
    binary: bool  # COPY's text is the form that lasts best, but it spells bytes at twice their size

    def copy(self, direction: str) -> sql.Composed:
        form = "binary" if self.binary else "text"
        statement = sql.SQL(f"COPY {{}} ({{}}) {direction} (FORMAT {form})")
        return statement.format(sql.Identifier(self.name), listed(self.columns))


def listed(names: Iterable[str]) -> sql.Composed:
    return sql.SQL(", ").join(map(sql.Identifier, names))


def execute(statement: str | sql.Composed, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement if isinstance(statement, str) else statement.as_string(), list(values) or None)
        return cursor.fetchall() if cursor.description else []


def applied_migrations() -> list[tuple[str, str]]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def tables() -> list[Table]:
    """Those named after an app that has been migrated. Whatever else shares the database is left alone."""
    apps = {app for app, _ in applied_migrations()}
    found = execute(
        """
        SELECT relname, array_agg(attname::text ORDER BY attnum), bool_or(atttypid = 'bytea'::regtype)
        FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
        WHERE relkind = 'r' AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
          AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
        GROUP BY relname ORDER BY relname
        """
    )
    return [Table(*row) for row in found if row[0].startswith(tuple(f"{app}_" for app in (*apps, "django")))]


def last_ids(names: list[str]) -> list[tuple[str, str, int]]:
    """Each table and column that numbers its rows, with the last number given out. That of a deleted row counts."""
    return execute(
        """
        SELECT * FROM (
            SELECT name, attname, pg_sequence_last_value(pg_get_serial_sequence(quote_ident(name), attname)) AS last
            FROM unnest(%s::text[]) name JOIN pg_attribute ON attrelid = quote_ident(name)::regclass
            WHERE attidentity <> '' AND NOT attisdropped
        ) numbered WHERE last IS NOT NULL
        """,
        names,
    )


def override_settings() -> None:
    """For this transaction: an outside server may limit a statement's time, or spell values its own way."""
    for setting in (
        "statement_timeout = 0",
        "lock_timeout = 0",
        "idle_in_transaction_session_timeout = 0",
        "DateStyle = 'ISO, YMD'",
        "IntervalStyle = postgres",
        "extra_float_digits = 3",
    ):
        execute(f"SET LOCAL {setting}")
