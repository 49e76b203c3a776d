"""One supervised process, with its log."""

import ctypes
import os
import pwd
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from linkage_core.errors import InputError

START_SECONDS = 300  # PostgreSQL may have a crash to recover from
PR_SET_PDEATHSIG = 1


def as_account(account: pwd.struct_passwd | None) -> dict[str, Any]:
    """Arguments for `subprocess` that give up root."""
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": [], "cwd": "/"} if account else {}


@dataclass
class Process:
    """As a context manager, it runs from when it is ready until the block ends."""

    name: str
    command: Sequence[str | Path]
    log: Path
    is_ready: Callable[[], bool] = lambda: True
    stop_signal: signal.Signals = signal.SIGTERM
    stop_seconds: float = 5
    account: pwd.struct_passwd | None = None
    environment: Mapping[str, str] | None = None  # None inherits ours
    descriptors: Sequence[int] = ()
    child: subprocess.Popen[bytes] = field(init=False)

    def __enter__(self) -> Self:
        self.start()
        try:
            self._wait_until_ready()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def alive(self) -> bool:
        return self.child.poll() is None

    def start(self) -> None:
        with self.log.open("ab") as log:
            self.child = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self.environment,
                pass_fds=self.descriptors,
                start_new_session=True,  # Ctrl-C reaches the supervisor alone, which stops things in order
                preexec_fn=self._end_with_supervisor,
                **as_account(self.account),
            )

    def stop(self) -> None:
        self.child.send_signal(self.stop_signal)
        with suppress(subprocess.TimeoutExpired):
            self.child.wait(self.stop_seconds)
        with suppress(ProcessLookupError, PermissionError):  # macOS answers the latter for a group of zombies
            os.killpg(self.child.pid, signal.SIGKILL)
        self.child.wait()

    def _end_with_supervisor(self) -> None:
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, int(self.stop_signal))

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not self.is_ready():
            if not self.alive or time.monotonic() > deadline:
                raise InputError("Could not start %(name)s: see %(log)s.", name=self.name, log=str(self.log))
            time.sleep(0.05)
