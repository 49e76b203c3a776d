import logging
import time
from datetime import timedelta
from typing import Any, NoReturn

from django.core.management.base import BaseCommand
from django.db import Error, close_old_connections, connection

from linkserver.celery import BROKER_ERRORS
from linkserver.jobs.pruning import prune
from linkserver.jobs.pulse import every, pulse
from linkserver.jobs.reaper import LOST_AFTER, reap

PAUSE_SECONDS = 1
PRUNE_SECONDS = 300

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Keep sending dropped work again, and pruning. It runs outside the queue, so it never waits behind a job."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> NoReturn:
        every(1, pulse)
        every(PRUNE_SECONDS, _prune_and_disconnect)
        lost_after = timedelta(0)  # the broker may have started empty along with us
        while True:
            try:
                close_old_connections()
                with connection.cursor() as cursor:  # never wait for a row of the worker that we may have to end
                    cursor.execute("SET lock_timeout = '2s'")
                reap(lost_after)
                lost_after = LOST_AFTER
            except (Error, *BROKER_ERRORS) as error:
                logger.warning("waiting for the database and the broker: %s", error)
            time.sleep(PAUSE_SECONDS)


def _prune_and_disconnect() -> None:
    try:
        prune()
    finally:
        connection.close()
