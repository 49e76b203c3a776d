"""Tells a frozen process from a busy one: a thread of each keeps touching a file, which its parent watches."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from django.conf import settings

logger = logging.getLogger(__name__)


def every(seconds: float, action: Callable[[], object]) -> None:
    """Repeat it in a thread of its own, for as long as the process lives."""

    def repeat() -> NoReturn:
        while True:
            try:
                action()
            except Exception:
                logger.exception("a routine task failed, and will be tried again")
            time.sleep(seconds)

    threading.Thread(target=repeat, daemon=True).start()


def pulse() -> None:
    with suppress(OSError):  # without a file, the process is not watched
        settings.HOME.pulses.mkdir(mode=0o700, parents=True, exist_ok=True)
        _file(os.getpid()).touch()


class Watch:
    """Ask it once a second. It counts those looks and reads no clock, since the watcher may have been asleep too."""

    def __init__(self) -> None:
        self._last: dict[int, tuple[int, int]] = {}  # each process's latest pulse, and how many looks have seen it

    def frozen(self, pids: Collection[int]) -> list[int]:
        for gone in self._last.keys() - pids:
            del self._last[gone]
            _file(gone).unlink(missing_ok=True)
        for pid in pids:
            with suppress(OSError):
                touched = _file(pid).stat().st_mtime_ns
                before, looks = self._last.get(pid, (0, 0))
                self._last[pid] = touched, looks + 1 if touched == before else 1
        return [pid for pid, (_, looks) in self._last.items() if looks > settings.FROZEN_SECONDS]


def _file(pid: int) -> Path:
    return settings.HOME.pulses / f"{socket.gethostname()}-{pid}"
