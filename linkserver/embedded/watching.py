"""What the supervisor does every second."""

import logging
from collections.abc import Callable, Sequence

from linkserver.embedded.disk import adjust_reserve, rotate_logs
from linkserver.embedded.process import Process
from linkserver.home import Home
from linkserver.jobs.pulse import Watch

logger = logging.getLogger(__name__)


class Watcher:
    def __init__(self, home: Home, processes: Sequence[Process], say: Callable[[str], None]) -> None:
        self.home, self.processes, self.say = home, processes, say
        self._pulses = Watch()

    def attend(self) -> None:
        for chore in (adjust_reserve, rotate_logs, self._restart):
            try:
                chore(self.home)
            except OSError as error:  # ending here would stop the whole server
                logger.warning("%s", error)

    def _restart(self, _: Home) -> None:
        frozen = self._pulses.frozen([process.child.pid for process in self.processes])
        for process in self.processes:
            if not process.alive or process.child.pid in frozen:
                cause = "is frozen" if process.alive else "stopped"
                self.say(f"Restarting {process.name}, which {cause}: see {process.log}")
                process.kill()
                process.start()
