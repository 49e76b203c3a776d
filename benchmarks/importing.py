"""Importing a file over REST against a bare COPY of its rows; and through the pages, with its preview and search.

python -m benchmarks.importing FILE.csv
python -m benchmarks.importing ROWS      for a generated file of the Met's shape, which has 485,000
"""

import random
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg

from benchmarks.measuring import ROUNDS, new_server, seconds
from benchmarks.visiting import Visitor
from linkserver.home import Home
from tests.linkserver.serving import Client, Server

COLUMNS = 54
WORDS = ["Night", "Snow", "Tōkaidō", "bridge", "print", "paper", "Gift", "Edo", "period", "Japan", "浮世絵", "1857"]


def write_table(path: Path, rows: int) -> None:
    chance = random.Random(0)
    bodies = [
        ",".join(" ".join(chance.choices(WORDS, k=chance.randrange(4))) for _ in range(COLUMNS - 2)) for _ in range(999)
    ]
    with path.open("w", encoding="utf-8") as file:
        file.write("id,title," + ",".join(f"field{at}" for at in range(COLUMNS - 2)) + "\n")
        file.writelines(f"{row},Print {row},{chance.choice(bodies)}\n" for row in range(rows))


@contextmanager
def timed(what: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{what}: {time.perf_counter() - start:.2f} s", flush=True)


def bare_copy(server: Server, dataset: int) -> float:
    """The seconds that its rows take, ready in PostgreSQL's own format, to enter the same table under another key."""
    columns = "dataset_id, source_id, cells"
    rows = f"SELECT -dataset_id, source_id, cells FROM datasets_record WHERE dataset_id = {dataset} ORDER BY id"
    with psycopg.connect(host=str(Home(server.home).sockets), user="linkserver", autocommit=True) as database:
        with database.cursor().copy(f"COPY ({rows}) TO STDOUT (FORMAT BINARY)") as reading:
            data = b"".join(reading)

        def load() -> None:
            with database.cursor().copy(f"COPY datasets_record ({columns}) FROM STDIN (FORMAT BINARY)") as writing:
                writing.write(data)

        return seconds(load)


def until_indexed(api: Client) -> None:
    """A large import is followed by a job that speeds up searching."""
    *_, last = api.rows("jobs/")
    assert api.wait(last["id"])["status"] == "succeeded"


def against_copy(server: Server, api: Client, table: Path) -> None:
    content, imports, indexes, copies = table.read_bytes(), [], [], []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        dataset = api.upload(content)
        assert api.wait(dataset["job"])["status"] == "succeeded"
        imports.append(time.perf_counter() - start)
        indexes.append(seconds(lambda: until_indexed(api)))
        copies.append(bare_copy(server, dataset["id"]))
    ours, bare = statistics.median(imports), statistics.median(copies)
    print(f"import over REST {ours:.2f} s, bare COPY {bare:.2f} s ({ours / bare:.1f}×), median of {ROUNDS}")
    print(f"its index, afterwards: {statistics.median(indexes):.2f} s")
    print(f"the server's first import, which loads its libraries: {imports[0]:.2f} s")


def through_pages(server: Server, api: Client, table: Path) -> None:
    visitor = Visitor(server, api)
    with timed(f"upload of {table.stat().st_size / 2**20:.0f} MB, to its preview"), table.open("rb") as file:
        preview = visitor.post("/admin/datasets/dataset/add/", {"file": file}).url
    with timed("a correction, to the new preview"):
        visitor.post(preview, name="large", separator="comma")
    with timed("import"):
        job = re.findall(r"\d+", visitor.post(preview, name="large", confirm="").url)[-1]
        assert api.wait(job)["status"] == "succeeded"
    with timed("its index"):
        until_indexed(api)
    *_, dataset = api.rows("datasets/")
    for words in "tokaido", "hiroshige", "神奈川":
        with timed(f"search for {words}"):
            visitor.get(f"/admin/datasets/dataset/{dataset['id']}/change/", q=words)


def main(given: str) -> None:
    with new_server() as (server, api), tempfile.NamedTemporaryFile(suffix=".csv") as generated:
        table = Path(generated.name if given.isdecimal() else given)
        if given.isdecimal():
            write_table(table, int(given))
        against_copy(server, api, table)
        through_pages(server, api, table)


if __name__ == "__main__":
    main(sys.argv[1])
