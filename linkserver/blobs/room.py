"""Uploads and jobs stop short of filling the embedded database's disk, so that decisions can still be saved."""

import shutil
from http import HTTPStatus

from django.conf import settings

from linkage_core.errors import InputError, gettext_noop

LEAST_FREE_BYTES = 128 * 1024**2


class DiskFull(InputError):
    status = HTTPStatus.INSUFFICIENT_STORAGE

    def __init__(self) -> None:
        super().__init__(gettext_noop("The server's disk is full. Nothing was lost: try again once there is room."))


def require_room() -> None:
    if settings.EMBEDDED_DATABASE and shutil.disk_usage(settings.HOME.database).free < LEAST_FREE_BYTES:
        raise DiskFull
