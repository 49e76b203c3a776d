"""One supervised process, with its log."""

import ctypes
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
from linkserver.embedded.orphans import inheritable_lock, remember, signal_group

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

    def run(self, given: bytes = b"") -> bool:
        """For a program that ends by itself: whether it succeeded."""
        self.start(stdin=subprocess.PIPE)
        try:
            self.child.communicate(given)
        finally:
            self.stop()
        return self.child.returncode == 0

    def start(self, stdin: int = subprocess.DEVNULL) -> None:
        record = self.log.with_suffix(".pid")
        with self.log.open("ab") as log, inheritable_lock(record) as lock:
            self.child = subprocess.Popen(
                self.command,
                stdin=stdin,
                stdout=log,
                stderr=log,
                env=self.environment,
                pass_fds=[*self.descriptors, lock],
                start_new_session=True,  # Ctrl-C reaches the supervisor alone, which stops things in order
                preexec_fn=self._end_with_supervisor,
                **as_account(self.account),
            )
        remember(record, self.child.pid, self.stop_signal, self.stop_seconds)

    def stop(self) -> None:
        self.child.send_signal(self.stop_signal)
        with suppress(subprocess.TimeoutExpired):
            self.child.wait(self.stop_seconds)
        self.kill()

    def kill(self) -> None:
        signal_group(self.child.pid, signal.SIGKILL)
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
