"""Retrieval and alignment on one single-threaded worker, and on two that share no folder.

python -m benchmarks.workers RECORDS.csv
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psycopg

from benchmarks.measuring import ROUNDS, new_server
from linkserver.home import Home
from tests.linkserver.serving import Client

SINGLE = dict.fromkeys(("LINKSERVER_WORKERS", "LINKSERVER_THREADS", "OPENBLAS_NUM_THREADS"), "1")
ENDS = """
    SELECT max(finished_at) FROM jobs_chunk JOIN jobs_job ON jobs_job.id = job_id
    WHERE job_id = %s AND stages ->> jobs_chunk.stage = %s
"""
RESULT = """
    SELECT md5(array_agg((left_id, right_id, rank, probability, match, ask, evidence) ORDER BY left_id, rank)::text)
    FROM linking_score WHERE run_id = (SELECT run_id FROM linking_linkage WHERE id = %s)
"""


def run(api: Client, database: psycopg.Connection, linkage: int) -> tuple[float, str]:
    """The seconds from the end of the analysis to that of the alignment, and the result's digest."""
    for chore in "VACUUM ANALYZE", "CHECKPOINT":  # or PostgreSQL would do them on the second worker's core
        database.execute(chore)
    started = api.post("jobs/", kind="align", linkage=linkage).json()["id"]
    while (job := api.get(f"jobs/{started}/").json())["status"] in ("queued", "running"):
        time.sleep(2)  # so would asking often
    assert job["status"] == "succeeded", job
    [start], [end] = (database.execute(ENDS, [started, name]).fetchone() for name in ("analyse", "align"))
    return (end - start).total_seconds(), database.execute(RESULT, [linkage]).fetchone()[0]


@contextmanager
def second_worker(home: Home, address: str) -> Iterator[None]:
    shared = {"DATABASE_URL": address, "REDIS_URL": f"redis+socket://{home.broker_socket}"}
    command, quiet = [sys.executable, "-m", "linkserver", "service", "worker"], subprocess.DEVNULL
    with tempfile.TemporaryDirectory() as elsewhere:
        own = {"LINKSERVER_HOME": elsewhere, "LINKSERVER_SECRET_KEY": home.secret_key.read_text()}
        with subprocess.Popen(command, env=os.environ | SINGLE | shared | own, stderr=quiet, stdout=quiet) as worker:
            try:
                yield
            finally:
                worker.send_signal(signal.SIGQUIT)


def main(file: Path) -> None:
    with new_server(**SINGLE) as (server, api):
        home, linkage = Home(server.home), api.link(api.upload(file.read_bytes())["id"])
        address = f"postgresql://linkserver@{str(home.sockets).replace('/', '%2F')}/linkserver"
        database, alone, together = psycopg.connect(address, autocommit=True), [], []
        for _ in range(ROUNDS):  # in turn, since a machine's speed drifts
            alone.append(run(api, database, linkage))
            with second_worker(home, address):
                run(api, database, linkage)  # it loads its libraries and the records, as the first has
                together.append(run(api, database, linkage))
    one, two = (median(taken for taken, _ in runs) for runs in (alone, together))
    same = "identical" if len({result for _, result in alone + together}) == 1 else "DIFFERENT"
    print(f"One worker {one:.1f} s, two {two:.1f} s: {one / two:.2f}× the speed, with {same} results")
    print("Each round:", *(f"{a:.1f}/{b:.1f}" for (a, _), (b, _) in zip(alone, together, strict=True)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
