"""Retrieval and alignment on one single-threaded worker, and on two that share no folder.

python -m benchmarks.workers RECORDS.csv
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psycopg

from benchmarks.measuring import new_server
from linkserver.home import Home
from tests.linkserver.serving import Client

ROUNDS = 3
SINGLE = dict.fromkeys(("LINKSERVER_WORKERS", "LINKSERVER_THREADS", "OPENBLAS_NUM_THREADS"), "1")
ENDS = """
    SELECT max(finished_at) FROM jobs_chunk JOIN jobs_job ON jobs_job.id = job_id
    WHERE job_id = %s AND stages ->> jobs_chunk.stage = %s
"""
RESULT = """
    SELECT md5(array_agg((left_id, right_id, rank, probability, match, ask, evidence) ORDER BY left_id, rank)::text)
    FROM linking_score WHERE run_id = (SELECT run_id FROM linking_linkage WHERE id = %s)
"""


def runs(api: Client, database: psycopg.Connection, dataset: int) -> tuple[float, set[str]]:
    """The median seconds from the end of the analysis to that of the alignment, and the results' digests."""
    taken, results = [], set()
    for _ in range(1 + ROUNDS):  # the first loads the libraries
        started = api.post("linkages/", left=dataset).json()
        while (job := api.get(f"jobs/{started['job']}/").json())["status"] in ("queued", "running"):
            time.sleep(2)  # asking often would take a core from the second worker
        assert job["status"] == "succeeded", job
        [start], [end] = (database.execute(ENDS, [started["job"], name]).fetchone() for name in ("analyse", "align"))
        taken.append((end - start).total_seconds())
        results |= set(database.execute(RESULT, [started["id"]]).fetchone())
    return median(taken[1:]), results


def main(file: Path) -> None:
    with new_server(**SINGLE) as (server, api), tempfile.TemporaryDirectory() as elsewhere:
        home, dataset = Home(server.home), api.upload(file.read_bytes())["id"]
        address = f"postgresql://linkserver@{str(home.sockets).replace('/', '%2F')}/linkserver"
        database = psycopg.connect(address, autocommit=True)
        one, first = runs(api, database, dataset)
        shared = {"DATABASE_URL": address, "REDIS_URL": f"redis+socket://{home.broker_socket}"}
        own = {"LINKSERVER_HOME": elsewhere, "LINKSERVER_SECRET_KEY": home.secret_key.read_text()}
        command = [sys.executable, "-m", "linkserver", "service", "worker"]
        with subprocess.Popen(
            command, env=os.environ | SINGLE | shared | own, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL
        ) as second:
            try:
                two, again = runs(api, database, dataset)
            finally:
                second.send_signal(signal.SIGQUIT)
    same = "identical" if len(first | again) == 1 else "DIFFERENT"
    print(f"One worker {one:.1f} s, two {two:.1f} s: {one / two:.2f}× the speed, with {same} results")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
