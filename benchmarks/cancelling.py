"""Cancels a run in the middle of a long chunk, on a server with one worker process.

python -m benchmarks.cancelling
"""

import statistics
import time

from benchmarks.measuring import ROUNDS, new_server
from tests.linkserver.serving import LEFT, eventually
from tests.slow.faults.catalogues import long_titles
from tests.slow.faults.rig import Rig

MOMENTS = ("the request is answered", "the computation has stopped", "the next job has started")


def cancel_once(rig: Rig, dataset: int) -> list[float]:
    job = rig.api.post("linkages/", left=dataset).json()["job"]
    busy, waiting = rig.computing(job, "align"), rig.api.upload(LEFT)["job"]
    start, seconds = time.perf_counter(), []
    for reached in (
        lambda: rig.api.post(f"jobs/{job}/cancel/").json()["status"] == "cancelled",
        lambda: busy not in rig.descendants(),
        lambda: f"job {waiting}: prepare" in rig.log("worker"),
    ):
        eventually(reached)
        seconds.append(time.perf_counter() - start)
    return seconds


def main() -> None:
    with new_server(Rig, LINKSERVER_WORKERS="1", LINKSERVER_FROZEN_SECONDS="") as (rig, api):
        dataset = api.upload(long_titles())["id"]
        rounds = [cancel_once(rig, dataset) for _ in range(ROUNDS)]
    for moment, seconds in zip(MOMENTS, zip(*rounds, strict=True), strict=True):
        print(f"{moment}: median {statistics.median(seconds):.2f} s, at most {max(seconds):.2f} s of {ROUNDS}")


if __name__ == "__main__":
    main()
