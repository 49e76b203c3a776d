"""A lock on a table holds a worker still in the middle of its work."""

from contextlib import contextmanager

import psycopg
from django.db import connection


@contextmanager
def held(table):
    settings = connection.settings_dict
    with psycopg.connect(host=settings["HOST"], dbname=settings["NAME"], user=settings["USER"]) as session:
        session.execute(f"LOCK {table} IN SHARE MODE")
        yield
