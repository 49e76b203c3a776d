"""Bulk acceptance on a real server: the sample is answered from the truth, and the estimate is set beside the truth.

python -m benchmarks.bulk TRUTH.csv LEFT.csv [RIGHT.csv]
"""

import csv
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django

from tests.linkserver.serving import Client, Server

THRESHOLD = 90
SAMPLE = 100


@contextmanager
def timed(step: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{step}: {time.perf_counter() - start:.1f} s", flush=True)


def measure(key: int, truth: set[frozenset[str]]) -> None:
    from django.contrib.auth.models import User

    from linkserver.bulk import selectors, services
    from linkserver.contradictions.selectors import contradictions_in
    from linkserver.decisions.models import Verdict
    from linkserver.jobs.models import Job
    from linkserver.linking.models import Linkage
    from linkserver.linking.selectors import active_runs
    from linkserver.review.services import decide

    def wait_for_refits() -> None:
        while active_runs(linkage).exists():
            time.sleep(0.5)
        linkage.refresh_from_db()

    def outcome(job: Job) -> str:
        while job.active:
            time.sleep(0.2)
            job.refresh_from_db()
        return job.status

    user, linkage = User.objects.get(), Linkage.objects.get(pk=key)
    with timed("Histogram"):
        selectors.histogram(linkage)
    with timed("Drawing the sample"):
        acceptance = services.draw_sample(user, linkage, THRESHOLD, SAMPLE)
    drawn = acceptance.links.order_by("place").values_list("left__source_id", "right__source_id")
    right = [frozenset(pair) in truth for pair in drawn]
    for link, same in zip(selectors.sample(acceptance), right, strict=False):
        decide(user, linkage, link.left, link.right, Verdict.ACCEPT if same else Verdict.REJECT)
    wait_for_refits()
    with timed("Estimate"):
        audit = selectors.audit(acceptance)
    assert audit
    print(f"{audit}; truly {100 * sum(right[SAMPLE:]) / audit.waiting:.1f}")
    with timed("Accepting"):
        print(outcome(services.accept_rest(user, acceptance, audit.right)))
    with timed("The refits that follow"):
        wait_for_refits()
    with timed("Contradictions"):
        print(len(contradictions_in(linkage)))
    with timed("Earlier batches"):
        print(selectors.past_batches(linkage)[0].in_force)
    with timed("Undoing"):
        print(outcome(services.undo_batch(user, linkage, acceptance.batch)))


def main(truth: Path, *files: Path) -> None:
    home = Path(tempfile.mkdtemp(prefix="linkserver-"))
    os.environ |= {"LINKSERVER_HOME": str(home), "DJANGO_SETTINGS_MODULE": "linkserver.settings"}
    try:
        with Server(home) as server, truth.open(encoding="utf-8") as rows:
            django.setup()
            api = Client(server.url, server.command("token", "admin").stdout.strip())
            linkage = api.link(*(api.upload(file.read_bytes())["id"] for file in files))
            measure(linkage, {frozenset(row[:2]) for row in csv.reader(rows)})
    finally:
        shutil.rmtree(home)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
