"""`linkserver serve`: starts every process in order, restarts any that dies, and stops them all."""

import errno
import os
import signal
import socket
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import NoReturn

from django.db import connection, transaction

from linkage_core.errors import InputError
from linkserver.embedded import application, connections
from linkserver.embedded.compiling import compile_once
from linkserver.embedded.daily_backup import DailyBackup
from linkserver.embedded.folder import exclusive_use
from linkserver.embedded.process import Process
from linkserver.embedded.stores import running_stores
from linkserver.embedded.watching import Watcher
from linkserver.home import Home

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(host: str, port: int) -> None:
    home = Home.from_environment()
    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup means it
            signal.signal(number, _interrupt)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.enter_context(exclusive_use(home))
        listener = stack.enter_context(bind(host, port))
        address = f"[{host}]" if ":" in host else host
        os.environ.setdefault("LINKSERVER_ALLOWED_HOSTS", "*" if host in EVERY_ADDRESS else address)
        connections.set_up_django()
        _say(f"Keeping data in {home.path}")
        processes = stack.enter_context(running_stores(home, _say))
        prepare_database()
        compile_once(home, _say)
        _say("Starting the web server and the worker")
        for process in (application.worker(home), application.reaper(home), application.web(home, listener)):
            processes.append(stack.enter_context(process))
        _say(f"\nlinkserver is ready at http://{address}:{listener.getsockname()[1]}/ (Ctrl-C stops it)")
        backup = DailyBackup(home, _say)
        stack.callback(backup.stop)
        _watch(home, processes, backup)
    _say("Stopped")


def _say(message: str) -> None:
    with suppress(OSError):  # a closed terminal must not keep the processes from stopping
        print(message, flush=True)


def _interrupt(*_: object) -> NoReturn:
    # A second Ctrl-C must not cut the stopping short.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def bind(host: str, port: int) -> socket.socket:
    """Take the port before anything slow happens. It refuses connections until the web server listens on it."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        listener.close()
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise InputError(
                "Port %(port)s is in use by another program: stop that, or choose another port with --port.", port=port
            ) from error
        raise InputError(
            "Cannot listen on %(host)s, port %(port)s (%(cause)s).", host=host, port=port, cause=str(error)
        ) from error
    return listener


def prepare_database() -> None:
    from linkserver.accounts.services import FIRST_USER, create_first_user
    from linkserver.embedded.upgrading import upgrade

    connections.check_broker()
    upgrade(_say)
    with transaction.atomic():  # a start that is killed before it shows the password makes no user
        if password := create_first_user():
            _say("\nSign in with these. They are shown only this once.")
            _say(f"  User: {FIRST_USER}\n  Password: {password}\n")
    connection.close()


def _watch(home: Home, processes: Sequence[Process], backup: DailyBackup) -> NoReturn:
    watcher = Watcher(home, processes, _say)
    while True:
        time.sleep(1)
        watcher.attend()
        backup.attend()
