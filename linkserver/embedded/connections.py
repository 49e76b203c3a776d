"""Brings Django up in this process, and says plainly when its database or broker is out of reach."""

import os

import django
from django.db import OperationalError, connection
from kombu.exceptions import OperationalError as BrokerError

from linkage_core.errors import InputError

SCHEMES = {
    "DATABASE_URL": ("postgresql://", "postgres://"),
    "REDIS_URL": ("redis://", "rediss://", "redis+socket://"),
}


def set_up_django() -> None:
    for variable, schemes in SCHEMES.items():
        if (url := os.environ.get(variable)) and not url.startswith(schemes):
            raise InputError("%(variable)s must start with %(scheme)s.", variable=variable, scheme=schemes[0])
    os.environ["DJANGO_SETTINGS_MODULE"] = "linkserver.settings"
    try:
        django.setup()
    except ValueError as error:
        raise InputError("A setting in the environment is not valid: %(cause)s", cause=_first_line(error)) from error


def connect_to_database() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise InputError("Could not connect to PostgreSQL (%(cause)s).", cause=_first_line(error)) from error
    if connection.connection.info.parameter_status("server_encoding") != "UTF8":
        raise InputError("The database cannot hold Japanese: create it with the encoding UTF8.")


def check_broker() -> None:
    from linkserver.celery import app

    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except (BrokerError, ValueError) as error:
        raise InputError("Could not connect to the broker (%(cause)s).", cause=_first_line(error)) from error


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
