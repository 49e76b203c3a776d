"""The embedded database's daily backup. It runs in a process of its own, so that nothing waits for it."""

import time
from collections.abc import Callable

from django.conf import settings

from linkserver.backups.schedule import days_without_backup
from linkserver.embedded.application import PYTHON
from linkserver.embedded.process import Process
from linkserver.home import Home

RETRY_SECONDS = 3600


class DailyBackup:
    def __init__(self, home: Home, say: Callable[[str], None]) -> None:
        self.home, self.say = home, say
        self.process = Process("the backup", [*PYTHON, "linkserver", "backup", "--daily"], home.logs / "backup.log")
        self.under_way, self.not_before = False, time.monotonic()

    def attend(self) -> None:
        if self.under_way:
            self.under_way = self.process.alive
            if self.process.child.returncode:
                self._failed()
        elif settings.EMBEDDED_DATABASE and time.monotonic() >= self.not_before:
            try:
                if days_without_backup(self.home) >= 1:
                    self.process.start()
                    self.under_way = True
            except OSError:
                self._failed()

    def stop(self) -> None:
        if self.under_way:
            self.process.stop()

    def _failed(self) -> None:
        self.say(f"The daily backup failed, and will be tried again in an hour: see {self.process.log}")
        self.not_before = time.monotonic() + RETRY_SECONDS
