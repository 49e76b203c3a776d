import logging
import time
from datetime import timedelta
from typing import Any, NoReturn

from django.core.management.base import BaseCommand
from django.db import Error, close_old_connections
from kombu.exceptions import OperationalError as BrokerError

from linkserver.jobs.reaper import LOST_AFTER, reap

PAUSE_SECONDS = 2

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Keep sending dropped work again. It runs outside the queue, so that it never waits behind a long job."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> NoReturn:
        lost_after = timedelta(0)  # the broker may have started empty along with us
        while True:
            try:
                close_old_connections()
                reap(lost_after)
                lost_after = LOST_AFTER
            except (Error, BrokerError) as error:
                logger.warning("waiting for the database and the broker: %s", error)
            time.sleep(PAUSE_SECONDS)
