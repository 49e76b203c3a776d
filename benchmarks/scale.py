"""Large and skewed collections, from upload to stored links: python -m benchmarks.scale DATA_FOLDER [KIND:RECORDS ...]

A KIND is one of `benchmarks.generated`. A name without a number is a set in DATA_FOLDER/same_language.
"""

import argparse
import re
import tempfile
import time
from pathlib import Path

from benchmarks.generated import generate
from benchmarks.measuring import f1, matched_pairs, new_server, true_pairs
from tests.linkserver.serving import Client, Server

CASES = [
    *("duplicates:100000", "duplicates:1000000", "across:10000", "across:100000", "musicbrainz_116k"),
    *("one-artist:5000", "one-artist:50000", "untitled:1000", "untitled:10000"),
]


def link(api: Client, files: list[Path]) -> tuple[int, float]:
    """The linkage, and the longest that a small import took meanwhile."""
    datasets = [api.upload(file.read_bytes())["id"] for file in files]
    started = api.post("linkages/", **dict(zip(("left", "right"), datasets, strict=False))).json()
    longest, due = 0.0, time.perf_counter() + 20
    while (job := api.get(f"jobs/{started['job']}/").json())["status"] in ("queued", "running"):
        time.sleep(0.2)
        if (now := time.perf_counter()) > due:
            api.wait(api.upload("id,title\n1,Night Snow\n")["job"])
            longest, due = max(longest, time.perf_counter() - now), now + 20
    assert job["status"] == "succeeded", job
    return started["id"], longest


def largest_process(server: Server) -> float:
    """The peak, in GB, of resident memory, mapped files included."""
    states = (
        Path(f"/proc/{pid}/status").read_text() for pid, (_, line) in server.descendants().items() if "python" in line
    )
    return max(int(kilobytes) for state in states for kilobytes in re.findall(r"VmHWM:\s*(\d+)", state)) * 1024 / 1e9


def measure(data: Path, case: str, scratch: Path) -> None:
    kind, _, records = case.partition(":")
    files = generate(data, kind, int(records), scratch) if records else [data / "same_language" / kind / "records.csv"]
    with new_server() as (server, api):
        link(api, generate(data, kind if records else "duplicates", 2500, scratch / "warm-up"))
        start = time.perf_counter()
        linkage, longest = link(api, files)
        taken, memory = time.perf_counter() - start, largest_process(server)
        found = matched_pairs(api, linkage)
    truth = true_pairs(files[0].parent)
    accuracy = f"F1 {f1(found, truth):.1f}" if truth else f"{len(found)} false matches"
    print(
        f"| {case} | {taken:.1f} s | {memory:.1f} GB | {accuracy} | {f'{longest:.1f} s' if longest else ''} |",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", nargs="*", default=CASES)
    arguments = parser.parse_args()
    print("| Records | Time | Largest worker | Accuracy | Slowest small import meanwhile |\n|---|---|---|---|---|")
    for each in arguments.cases:
        with tempfile.TemporaryDirectory() as folder:
            measure(arguments.data, each, Path(folder))
