"""Twenty reviewers and API clients at once, while runs follow one another: the latencies, and any errors.

python -m benchmarks.crowd LEFT.csv [RIGHT.csv]
"""

import random
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import requests

from benchmarks.measuring import new_server
from benchmarks.visiting import Visitor

REVIEWERS = CLIENTS = 10
SECONDS = 60
PAUSE = 1  # seconds, on average, before each decision


class Crowd:
    def __init__(self, linkage: int) -> None:
        self.linkage, self.end = linkage, time.monotonic() + SECONDS
        self.waits: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []

    def keep_at(self, step: Callable[[], None], chance: random.Random) -> None:
        while time.monotonic() < self.end:
            time.sleep(chance.uniform(0, 2 * PAUSE))
            try:
                step()
            except requests.RequestException as error:
                self.errors.append(str(error))

    @contextmanager
    def timed(self, what: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.waits[what].append(time.perf_counter() - start)

    def reviewer(self, visitor: Visitor, chance: random.Random) -> None:
        """As the review page's script: it decides on one record's sheet, and asks for the next."""
        move = f"/admin/review/{self.linkage}/move/?order={chance.choice(['useful', 'likely', 'id'])}"
        shown: dict[str, str] = {}

        def step() -> None:
            if "partner" in shown:
                verdict, address = chance.choice(["accept", "reject"]), shown["address"].replace("&amp;", "&")
                with self.timed("Page: deciding"):
                    visitor.post(address, verdict=verdict, right=shown["partner"], seen=shown["seen"])
            with self.timed("Page: the next record"):
                sheet = visitor.post(move, passed=shown.get("record", ""), more=1).json()["sheet"]
            shown.clear()
            shown.update(reversed(re.findall(r'data-(record|address|seen|partner)="([^"]*)"', sheet)))

        self.keep_at(step, chance)

    def client(self, visitor: Visitor, chance: random.Random) -> None:
        """It pages through the links, and decides on one of each page."""
        following = first = f"/api/v1/links/?linkage={self.linkage}&limit=100"

        def step() -> None:
            nonlocal following
            with self.timed("REST: 100 links"):
                page = visitor.get(following).json()
            following, link = page["next"] or first, chance.choice(page["results"])
            with self.timed("REST: deciding"):
                visitor.post("/api/v1/decisions/", link=link["id"], verdict="accept" if link["match"] else "reject")

        self.keep_at(step, chance)


def main(files: list[Path]) -> None:
    with new_server() as (server, api), ThreadPoolExecutor(REVIEWERS + CLIENTS) as threads:
        linkage = api.link(*(api.upload(file.read_bytes())["id"] for file in files))
        visitors = [Visitor(server, api) for _ in range(REVIEWERS + CLIENTS)]
        crowd = Crowd(linkage)
        parts = [crowd.reviewer] * REVIEWERS + [crowd.client] * CLIENTS
        playing = [threads.submit(part, visitors[at], random.Random(at)) for at, part in enumerate(parts)]
        while time.monotonic() < crowd.end:
            api.wait(api.post("jobs/", kind="align", linkage=linkage).json()["id"])
        for one in playing:
            one.result()
        jobs = Counter(f"{job['kind']} {job['status']}" for job in api.rows("jobs/"))
    print("| Request | Count | Median | 95th percentile | Longest |\n|---|---|---|---|---|")
    for what, waits in sorted(crowd.waits.items()):
        times = " | ".join(f"{1000 * wait:.0f} ms" for wait in np.percentile(waits, [50, 95, 100]))
        print(f"| {what} | {len(waits)} | {times} |")
    print(f"\nErrors: {len(crowd.errors)}. Jobs: {dict(jobs)}", *set(crowd.errors), sep="\n")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
