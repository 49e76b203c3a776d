"""PostgreSQL and Valkey on private unix sockets, unless DATABASE_URL and REDIS_URL name others."""

import os
import shutil
import signal
import socket
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from linkage_core.errors import InputError
from linkserver.embedded import programs
from linkserver.embedded.folder import make_private, service_account
from linkserver.embedded.process import Process, as_account
from linkserver.home import Home

# Neither program should see the user's PG… variables or secrets.
ENVIRONMENT = {"PATH": os.defpath, "LC_ALL": "C"}


@contextmanager
def running_stores(home: Home, say: Callable[[str], None]) -> Iterator[list[Process]]:
    wanted = [make for make, url in ((_postgres, "DATABASE_URL"), (_valkey, "REDIS_URL")) if not os.environ.get(url)]
    if wanted:
        _open_to_service_account(home)
        if not programs.installed(home.programs):
            say("Downloading PostgreSQL and Valkey (about 50 MB, this once)")
            programs.install(home.programs)
        make_private(home.sockets, service_account(home))
    with ExitStack() as stack:
        started = []
        for make in wanted:
            process = make(home)
            say(f"Starting {process.name}")
            started.append(stack.enter_context(process))
        yield started


def _open_to_service_account(home: Home) -> None:
    if account := service_account(home):
        home.path.chmod(home.path.stat().st_mode | 0o011)  # it may pass through, but not list
        if subprocess.run(["test", "-x", home.path], **as_account(account)).returncode:
            raise InputError(
                "PostgreSQL cannot run as root, and the account “%(account)s” cannot reach %(home)s: "
                "set LINKSERVER_HOME to a folder outside private ones, such as /var/lib/linkserver.",
                account=account.pw_name,
                home=str(home.path),
            )


def _postgres(home: Home) -> Process:
    log, account = home.logs / "postgres.log", service_account(home)
    if not home.database.exists():
        _create_database(home, log)
    ready: list[str | Path] = [
        home.programs / "bin/pg_isready",
        "--quiet",
        f"--host={home.sockets}",
        "--username=linkserver",
    ]
    return Process(
        "PostgreSQL",
        [
            home.programs / "bin/postgres",
            *("-D", home.database, "-k", home.sockets),
            "--listen_addresses=",
            "--shared_buffers=256MB",
            "--work_mem=32MB",
            "--client_connection_check_interval=1s",  # a dead worker's query must not keep its locks
            "--random_page_cost=1.1",  # or it reads every record to look up a few thousand, as suits a spinning disk
            "--jit=off",  # compiling a query takes longer than running any of ours
        ],
        log,
        is_ready=lambda: subprocess.run(ready, env=ENVIRONMENT).returncode == 0,
        stop_signal=signal.SIGINT,  # "fast" shutdown: it does not wait for clients
        stop_seconds=60,
        account=account,
        environment=ENVIRONMENT,
    )


def _create_database(home: Home, log: Path) -> None:
    """Build it under another name, so that an interrupted first start leaves nothing that looks finished."""
    draft, account = home.database.with_suffix(".new"), service_account(home)
    shutil.rmtree(draft, ignore_errors=True)
    make_private(draft, account)
    # With the plain C locale, PostgreSQL takes no Japanese character for a letter. macOS calls C.UTF-8 otherwise.
    locale = "en_US.UTF-8" if os.uname().sysname == "Darwin" else "C.UTF-8"
    options = ["--username=linkserver", "--auth-local=trust", "--auth-host=reject", "--encoding=UTF8"]
    single = ["--single", "--exit_on_error=on"]
    steps: list[tuple[list[str | Path], bytes]] = [
        ([home.programs / "bin/initdb", "-D", draft, f"--locale={locale}", *options], b""),
        ([home.programs / "bin/postgres", *single, "-D", draft, "postgres"], b"CREATE DATABASE linkserver\n"),
    ]
    for command, sql in steps:
        if not Process("PostgreSQL", command, log, account=account, environment=ENVIRONMENT).run(sql):
            raise InputError("Could not create the database: see %(log)s.", log=str(log))
    draft.rename(home.database)


def _valkey(home: Home) -> Process:
    def is_ready() -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(home.broker_socket)) == 0

    return Process(
        "Valkey",
        # It saves nothing: the reaper sends again whatever a restart loses.
        [
            home.programs / "bin/valkey-server",
            *("--port", "0", "--unixsocket", home.broker_socket, "--dir", home.sockets, "--save", ""),
        ],
        home.logs / "valkey.log",
        is_ready=is_ready,
        account=service_account(home),
        environment=ENVIRONMENT,
    )
