"""What the ORM lacks: COPY, ANALYZE, ANY, and JSON that keeps every character."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import psycopg
from django.contrib.postgres.expressions import ArraySubquery
from django.db import connection, models
from django.db.models.expressions import RawSQL


def copy_rows(table: str, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> None:
    """Load rows several times faster than `bulk_create`. `columns` gives SQL types; `rows` must make no query."""
    quote = connection.ops.quote_name
    statement = f"COPY {quote(table)} ({', '.join(map(quote, columns))}) FROM STDIN (FORMAT BINARY)"
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as copy:
        copy.set_types(list(columns.values()))
        for row in rows:
            copy.write_row(row)


@contextmanager
def binary_cursor() -> Iterator[psycopg.Cursor[Any]]:
    """Django's cursors spell bytes in hexadecimal, at twice the size."""
    connection.ensure_connection()
    with psycopg.Cursor(connection.connection) as cursor, connection.wrap_database_errors:
        cursor.format = psycopg.pq.Format.BINARY
        yield cursor


def analyse(*tables: type[models.Model]) -> None:
    """Call it after loading many rows under a new key. Joins on a key that is thought to have none take minutes."""
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(table._meta.db_table for table in tables)}")


def among(field: str, few: models.QuerySet[Any]) -> models.Q:
    """As `field__in`, but the subquery runs first and an index is searched for each of its rows, even under an OR."""
    return _any(field, ArraySubquery(few))


def one_of(field: str, keys: np.ndarray) -> models.Q:
    """As `among`, for keys that are at hand. Neither the ORM nor the planner looks at each of them."""
    return _any(field, RawSQL("SELECT %s", [array_text(keys)]))


def array_text(numbers: np.ndarray) -> str:
    """An array as PostgreSQL writes it. Given a list, psycopg would look at each number's type."""
    return f"{{{','.join(map(str, numbers.tolist()))}}}"


def _any(field: str, array: Any) -> models.Q:
    shape = {"template": "%(expressions)s::bigint[])", "arg_joiner": " = ANY("}
    return models.Q(models.Func(models.F(field), array, output_field=models.BooleanField(), **shape))


to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class ExactJSONField(models.Field):
    """JSON kept as text, for users' own words: JSONB reorders keys and rejects NUL."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: object) -> Any:
        return None if value is None else json.loads(value)

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else to_json(value)
