"""What the benchmarks share."""

import csv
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
def new_server(kind: type[Server] = Server, **environment: str) -> Iterator[tuple[Server, Client]]:
    """An empty one, and a client with the token of `admin`."""
    home = Path(tempfile.mkdtemp(prefix="linkserver-"))
    try:
        with kind(home, **environment) as server:
            yield server, Client(server.url, server.command("token", "admin").stdout.strip())
    finally:
        shutil.rmtree(home)


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def matched_pairs(api: Client, linkage: int) -> set[tuple[str, str]]:
    return {(row["left_id"], row["right_id"]) for row in api.rows("links/", linkage=linkage, match=True, limit=10_000)}


def true_pairs(folder: Path) -> set[tuple[str, str]]:
    return {(row["left_id"], row["right_id"]) for row in rows(folder / "truth.csv")}


def f1(found: set[tuple[str, str]], truth: set[tuple[str, str]]) -> float:
    return 200 * len(found & truth) / (len(found) + len(truth))
