"""Keeps the logs from filling the disk, and PostgreSQL running when something else has filled it."""

import logging
import os
import shutil
from contextlib import suppress

from linkserver.home import Home

LONGEST_LOG_BYTES = 10 * 1024**2
RESERVE_BYTES = 64 * 1024**2  # less than jobs and uploads need free, so that it all goes to decisions

logger = logging.getLogger(__name__)


def rotate_logs(home: Home) -> None:
    """By copying, since the processes keep their files open. They append, so they go on from the new end."""
    for log in home.logs.glob("*.log"):
        if log.stat().st_size > LONGEST_LOG_BYTES:
            with suppress(OSError):  # no room for the copy
                shutil.copyfile(log, log.with_suffix(".log.1"))
            os.truncate(log, 0)


def adjust_reserve(home: Home) -> None:
    """PostgreSQL stops when it cannot write its journal, and needs room to start again. This file holds that room."""
    free = shutil.disk_usage(home.path).free
    if home.reserve.exists():
        if free < RESERVE_BYTES / 2:
            home.reserve.unlink()
            logger.warning("The disk of %s is full: uploads and jobs are refused until there is room.", home.path)
    elif home.database.exists() and free > 4 * RESERVE_BYTES:
        home.reserve.write_bytes(os.urandom(RESERVE_BYTES))  # a file system might compress zeros away
