"""A generated CSV of the Met's shape through the pages: the time to its preview, to a correction, and to search it.

python benchmarks/importing.py [ROWS]
"""

import random
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import requests

sys.path.insert(0, str(Path(__file__).parents[1]))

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


def measure(server: Server, table: Path) -> None:
    browser = requests.Session()

    def post(address: str, files: dict[str, object] | None = None, **fields: str) -> requests.Response:
        answer = browser.post(
            address, fields | {"csrfmiddlewaretoken": browser.cookies["linkserver_csrf"]}, files=files
        )
        answer.raise_for_status()
        return answer

    post(browser.get(f"{server.url}/admin/login/").url, username="admin", password=server.password)
    with timed(f"upload of {table.stat().st_size / 2**20:.0f} MB, to its preview"), table.open("rb") as file:
        preview = post(f"{server.url}/admin/datasets/dataset/add/", {"file": file}).url
    with timed("a correction, to the new preview"):
        post(preview, name="large", separator="comma")
    api = Client(server.url, server.command("token", "admin").stdout.strip())
    with timed("import"):
        job = re.findall(r"\d+", post(preview, name="large", confirm="").url)[-1]
        assert api.wait(job)["status"] == "succeeded"
    for words, outcome in ("tokaido", "common"), ("hiroshige", "absent"), ("神奈川", "absent"):
        with timed(f"search for {words} ({outcome})"):
            browser.get(f"{server.url}/admin/datasets/dataset/1/change/", params={"q": words}).raise_for_status()


if __name__ == "__main__":
    home = Path(tempfile.mkdtemp(prefix="linkserver-"))
    try:
        with Server(home) as running:
            write_table(home / "large.csv", int(sys.argv[1]) if sys.argv[1:] else 485_000)
            measure(running, home / "large.csv")
    finally:
        shutil.rmtree(home)
