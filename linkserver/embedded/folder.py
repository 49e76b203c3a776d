"""Makes the home folder, and lets one server at a time use it."""

import fcntl
import os
import pwd
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from linkage_core.errors import InputError
from linkserver.embedded.disk import adjust_reserve
from linkserver.embedded.orphans import end_orphans
from linkserver.home import Home


class AlreadyRunning(InputError):
    pass


@contextmanager
def exclusive_use(home: Home) -> Iterator[None]:
    """Create what is missing and hold the home's lock, which the system frees however this process ends."""
    try:
        with readable_by_all():
            home.path.mkdir(parents=True, exist_ok=True)
        home.logs.mkdir(mode=0o700, exist_ok=True)
        lock = (home.path / "lock").open("a")
    except OSError as error:
        raise InputError(
            "Cannot write to %(home)s (%(cause)s): set LINKSERVER_HOME to another folder.",
            home=str(home.path),
            cause=str(error.strerror),
        ) from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise AlreadyRunning(
                "linkserver is already running on %(home)s: stop it, or set LINKSERVER_HOME to another folder.",
                home=str(home.path),
            ) from None
        end_orphans(home.logs)
        shutil.rmtree(home.pulses, ignore_errors=True)
        adjust_reserve(home)
        if not home.secret_key.exists():
            draft = home.secret_key.with_suffix(".new")
            draft.touch(mode=0o600)
            draft.write_text(secrets.token_urlsafe(50))
            draft.rename(home.secret_key)
        yield


@contextmanager
def readable_by_all() -> Iterator[None]:
    """Whatever root's umask is, the service account must reach the home and run the programs in it."""
    previous = os.umask(0o022)
    try:
        yield
    finally:
        os.umask(previous)


def service_account(home: Home) -> pwd.struct_passwd | None:
    """Who runs PostgreSQL and Valkey in root's place. None for anyone else, who runs them as themselves."""
    if os.geteuid() != 0:
        return None
    with suppress(FileNotFoundError, KeyError):
        if owner := home.database.stat().st_uid:
            return pwd.getpwuid(owner)
    try:
        return pwd.getpwnam("linkserver")
    except KeyError:
        return pwd.getpwnam("nobody")


def make_private(folder: Path, account: pwd.struct_passwd | None) -> None:
    """Make a folder that only its account can enter. Sockets are protected by nothing else."""
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.is_symlink() or folder.stat().st_uid not in (os.geteuid(), account and account.pw_uid):
        raise InputError("%(folder)s belongs to someone else: remove it and start again.", folder=str(folder))
    folder.chmod(0o700)
    if account:
        os.chown(folder, account.pw_uid, account.pw_gid)
