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
    """It times silences by its own steady clock, so that waking a laptop does not make every process look frozen."""

    def __init__(self) -> None:
        self._last: dict[int, tuple[int, float]] = {}  # each process's latest pulse, and when we first saw it

    def frozen(self, pids: Collection[int]) -> list[int]:
        for gone in self._last.keys() - pids:
            del self._last[gone]
            _file(gone).unlink(missing_ok=True)
        now = time.monotonic()
        for pid in pids:
            with suppress(OSError):
                touched = _file(pid).stat().st_mtime_ns
                if pid not in self._last or self._last[pid][0] != touched:
                    self._last[pid] = touched, now
        return [pid for pid, (_, seen) in self._last.items() if now - seen > settings.FROZEN_SECONDS]


def _file(pid: int) -> Path:
    return settings.HOME.pulses / f"{socket.gethostname()}-{pid}"
