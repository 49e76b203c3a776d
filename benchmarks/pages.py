"""Every page and REST list at 5 million links, against the same at 5,000, on two servers that are asked in turn.

python -m benchmarks.pages links|duplicates|accepted [RECORDS]
"""

import re
import statistics
import subprocess
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from hashlib import md5
from typing import NamedTuple

from benchmarks.made_up_run import CANDIDATES
from benchmarks.measuring import new_server, seconds
from benchmarks.visiting import Visitor

SMALL, LARGE = 500, 500_000
ROUNDS = 7
PATIENCE = 2  # seconds, after which a row makes do with fewer rounds
LIMIT = 100  # rows of a REST list: few enough that the small linkage fills a page too


class Request(NamedTuple):
    name: str
    address: str
    form: dict[str, object] | None = None


def pages(records: int, within: bool, visitor: Visitor) -> Iterator[Request]:
    linkage, dataset = "/admin/linking/linkage/1/change/", f"/admin/datasets/dataset/{2 - within}/change/"
    last, middle = f"after={records - 51:07}", records // 2 + 1
    rare = md5(f"{records // 2 + 6:07}".encode()).hexdigest()[:12]
    yield Request("Home", "/admin/")
    yield Request("Home, a linkage's progress", "/admin/progress/1/")
    yield Request("Linkage", linkage)
    yield Request("Linkage, last page", f"{linkage}?{last}")
    yield Request("Linkage, last without candidates", f"{linkage}?without_candidates=1&after={records - 500:07}")
    yield Request("Linkage, to check again", f"{linkage}?outdated=1")
    yield Request("Dataset", dataset)
    yield Request("Dataset, last page", f"{dataset}?{last}")
    yield Request("Linkage, without candidates, a word that only others have", f"{linkage}?without_candidates=1&q=snow")
    yield Request("Dataset, search for a common word", f"{dataset}?q=snow")
    yield Request("Dataset, search for an absent word", f"{dataset}?q=hiroshige")
    yield Request("Dataset, search for an absent Japanese word", f"{dataset}?q=神奈川")
    yield Request("Dataset, search for one record's word", f"{dataset}?q={rare}")
    yield Request("Dataset, search for one record in 2,000", f"{dataset}?q={md5(b'7').hexdigest()[:8]}")
    yield Request("Linkage, search for one record's word", f"{linkage}?q={rare}")
    yield Request("Review, search the other side", f"/admin/review/1/{middle}/find/?q={rare}")
    yield Request("Record", f"/admin/record/{middle}/")
    if not within:
        yield Request("Record, on the right", f"/admin/record/{records + middle}/")
    yield Request("Review", "/admin/review/1/?order=useful")
    for order in "useful", "likely", "artist", "id":
        for show in "open", "decided", "outdated":
            yield Request(
                f"Review, next by {order}, {show}", f"/admin/review/1/move/?{order=!s}&{show=!s}", {"more": 1}
            )
        searching = f"/admin/review/1/move/?{order=!s}&show=all&q={rare}"
        yield Request(f"Review, next by {order}, search", searching, {"more": 1})
    for tab in "bulk", "contradictions", "contradictions/count", "download":
        yield Request(tab.capitalize(), f"/admin/linkage/1/{tab}/")
    if within:
        yield Request("Clusters", "/admin/linkage/1/clusters/")
        yield Request("Clusters, last page", f"/admin/linkage/1/clusters/?after={records - 110}")
        yield Request("Clusters, search for a common word", "/admin/linkage/1/clusters/?q=snow")
        yield Request("Clusters, search for one record's word", f"/admin/linkage/1/clusters/?q={rare}")
        yield Request("Cluster", f"/admin/linkage/1/clusters/of/{middle}/")
    decisions = "/admin/decisions/decision/"
    last_page = max(map(int, re.findall(r"\?p=(\d+)", visitor.get(decisions).text)))
    yield Request("Decisions", decisions)
    yield Request("Decisions, last full page", f"{decisions}?p={last_page - 1}")
    for query in "verdict__exact=related", "batch_kind__exact=split", f"q={middle:07}":
        yield Request(f"Decisions, {query.split('=')[0]}", f"{decisions}?{query}")
    yield Request("Jobs", "/admin/jobs/job/")


def lists(records: int, within: bool, visitor: Visitor) -> Iterator[Request]:
    def rest(name: str, query: str) -> Request:
        return Request(f"REST {name}", f"/api/v1/{query}&limit={LIMIT}")

    links, middle = "links/?linkage=1", f"{records // 2:07}"
    yield rest("links", links)
    yield rest("links, last page", f"{links}&cursor=1-{records - 32}-1")
    yield rest("links by probability", f"{links}&order=probability")
    by_probability = f"{links}&order=probability"
    yield rest("links by probability, late page", f"{by_probability}&cursor=1-{records // 2 + 1}-{CANDIDATES}")
    yield rest("links by probability, from 0.01", f"{by_probability}&max_probability=0.01")
    for side in "left_id", "right_id", "record_id":
        yield rest(f"links, {side}", f"{links}&{side}={middle}")
    statuses = (f"status={status}" for status in ("proposed", "accepted", "rejected", "related"))
    for query in *statuses, "match=true", "min_probability=0.9", "min_probability=1", "max_probability=0":
        yield rest(f"links, {query}", f"{links}&{query}")
        yield rest(f"links by probability, {query}", f"{by_probability}&{query}")
    yield rest("links by probability, match=false", f"{by_probability}&match=false")
    for query, least in ("status=accepted", 0.9), ("match=true", 0.5):
        yield rest(f"links, {query}, last page", f"{links}&{query}&cursor=1-{records - 32}-1")
        yield rest(f"links by probability, {query}, last page", f"{by_probability}&{query}&max_probability={least}")
    now = f"{datetime.now(UTC):%FT%TZ}"
    yield rest("links, changed_since", f"{links}&changed_since={now}")
    yield Request("REST link", f"/api/v1/links/{records // 2 * CANDIDATES + 1}/")
    dataset = f"records/?dataset={2 - within}"
    before_last = visitor.get(f"/api/v1/{dataset}&source_id={records - LIMIT - 1:07}").json()["results"][0]["id"]
    yield rest("records", dataset)
    yield rest("records, last page", f"{dataset}&cursor={before_last}")
    yield rest("records, retired", f"{dataset}&retired=true")
    yield rest("records, search for an absent word", f"{dataset}&q=hiroshige")
    yield rest("decisions", "decisions/?linkage=1")
    yield rest("decisions, last page", "decisions/?linkage=1&cursor=1800")
    for query in "verdict=related", f"left_id={middle}", f"right_id={middle}", f"since={now}":
        yield rest(f"decisions, {query.split('=')[0]}", f"decisions/?linkage=1&{query}")
    yield rest("runs", "runs/?linkage=1")
    if within:
        yield rest("clusters", "clusters/?linkage=1")
        yield rest("clusters, last page", f"clusters/?linkage=1&cursor={records - 360}")


def timed(visitor: Visitor, request: Request) -> float:
    return seconds(partial(visitor.post if request.form else visitor.get, request.address, **request.form or {}))


def compare(visitors: dict[int, Visitor], within: bool) -> None:
    """The first request of each kind is shown apart, since it fills caches."""
    small, large = (f"{records * CANDIDATES:,} links" for records in visitors)
    print(f"| Request | {small} | {large} | Ratio | First request |\n|---|---|---|---|---|")
    asked = [[*pages(size, within, visitor), *lists(size, within, visitor)] for size, visitor in visitors.items()]
    for pair in zip(*asked, strict=True):
        rounds: list[list[float]] = []
        while len(rounds) < 2 or (len(rounds) <= ROUNDS and sum(map(sum, rounds[1:])) < PATIENCE):
            rounds.append([timed(*one) for one in zip(visitors.values(), pair, strict=True)])
        quick, slow = (statistics.median(times) for times in zip(*rounds[1:], strict=True))
        cells = (
            f"{1000 * quick:.0f} ms",
            f"{1000 * slow:.0f} ms",
            f"{slow / quick:.2f}×",
            f"{1000 * rounds[0][1]:.0f} ms",
        )
        print(f"| {pair[0].name} | {' | '.join(cells)} |", flush=True)


def main(kind: str, records: int = LARGE) -> None:
    with new_server() as small, new_server() as large:
        visitors = {}
        for size, (server, api) in (SMALL, small), (int(records), large):
            command = [sys.executable, "-m", "benchmarks.made_up_run", str(size), kind]
            subprocess.run(command, env=server.environment, check=True)
            visitors[size] = Visitor(server, api)
        compare(visitors, kind == "duplicates")


if __name__ == "__main__":
    main(*sys.argv[1:])
