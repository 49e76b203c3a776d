"""What the timing benchmarks share."""

import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.linkserver.serving import Client, Server

ROUNDS = 5


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@contextmanager
def new_server(**environment: str) -> Iterator[tuple[Server, Client]]:
    """An empty one, and a client with the token of `admin`."""
    home = Path(tempfile.mkdtemp(prefix="linkserver-"))
    try:
        with Server(home, **environment) as server:
            yield server, Client(server.url, server.command("token", "admin").stdout.strip())
    finally:
        shutil.rmtree(home)
