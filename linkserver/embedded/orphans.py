"""Processes that outlived a killed supervisor.

Each child inherits a lock on the file that names it. So a locked file means that it, or a process of its own, still
runs, and a number that the system has since given to another program is never signalled.
"""

import fcntl
import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


@contextmanager
def inheritable_lock(record: Path) -> Iterator[int]:
    _write(record, "")
    with record.open() as file:
        fcntl.flock(file, fcntl.LOCK_SH)
        yield file.fileno()


def remember(record: Path, pid: int, stop_signal: int, stop_seconds: float) -> None:
    _write(record, f"{pid} {stop_signal:d} {stop_seconds:.0f}")


def end_orphans(folder: Path) -> None:
    for record in folder.glob("*.pid"):
        with record.open() as file:
            if _unlocked_within(file, 0) or not (noted := file.read().split()):
                continue
            pid, stop_signal, stop_seconds = map(int, noted)
            signal_group(pid, signal.SIGCONT)
            with suppress(ProcessLookupError):
                os.kill(pid, stop_signal)
            _unlocked_within(file, stop_seconds)
            signal_group(pid, signal.SIGKILL)
            _unlocked_within(file, stop_seconds)


def signal_group(leader: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS answers the latter for a group of zombies
        os.killpg(leader, number)


def _write(record: Path, text: str) -> None:
    """In place and at one length, which needs no room on a full disk."""
    record.touch()
    with record.open("r+") as file:
        file.write(text.ljust(32))


def _unlocked_within(file: IO[str], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while True:
        with suppress(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.05)
