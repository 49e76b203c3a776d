"""Runs through a server: against `linkserver link`, and again after decisions or a newer export.

python -m benchmarks.server LEFT.csv [RIGHT.csv]   (beside a truth.csv)
"""

import csv
import io
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.measuring import ROUNDS, f1, matched_pairs, new_server, seconds, true_pairs
from tests.linkserver.serving import Client, Server, eventually

SIDES = "left", "right"
DECISIONS = 20
CHANGED = 100  # one record in so many


def against_the_command(server: Server, api: Client, files: list[Path]) -> int:
    out, served, command, linkages = server.home / "links.csv", [], [], []
    for _ in range(ROUNDS):
        command.append(seconds(lambda: server.command("link", *files, "--out", out).check_returncode()))
        served.append(
            seconds(lambda: linkages.append(api.link(*(api.upload(one.read_bytes())["id"] for one in files))))
        )
    with out.open(encoding="utf-8") as file:
        written = {
            (row["left_id"], row["right_id"]): (int(row["rank"]), float(row["probability"]), row["match"] == "1")
            for row in csv.DictReader(file)
        }
    links = api.links(linkages[-1])
    same = written == {pair: (link["rank"], link["probability"], link["match"]) for pair, link in links.items()}
    print(f"{len(links):,} links, {'the same' if same else 'DIFFERENT'} both ways")
    ratio = median(served) / median(command)
    print(f"Upload to stored links {median(served):.1f} s, command line {median(command):.1f} s: {ratio:.2f}×")
    print(f"The server's first run, which loads its libraries: {served[0]:.1f} s")
    return linkages[-1]


def reruns(api: Client, linkage: int, files: list[Path]) -> None:
    def state() -> dict:
        return api.get(f"linkages/{linkage}/").json()

    def run(kind: str) -> None:
        assert api.wait(api.post("jobs/", kind=kind, linkage=linkage).json()["id"])["status"] == "succeeded"

    def apply(reimport: int) -> None:
        before = state()["run"]
        api.post(f"reimports/{reimport}/apply/").raise_for_status()
        eventually(lambda: state()["run"] != before)

    tables = {
        side: list(csv.reader(io.StringIO(file.read_text("utf-8"), "")))
        for side, file in zip(SIDES, files, strict=False)
    }
    times = defaultdict(list)
    for turn in range(ROUNDS):
        settle(api)
        times["A full run"].append(seconds(lambda: run("align")))
        for link in api.get("links/", linkage=linkage, status="proposed").json()["results"][:DECISIONS]:
            api.post("decisions/", link=link["id"], verdict="accept" if link["match"] else "reject").raise_for_status()
        times[f"Again after {DECISIONS} decisions"].append(seconds(lambda: run("run")))
        for side, rows in tables.items():
            for row in rows[1 + turn :: CHANGED]:
                row[1] += " revised"
            csv.writer(newer := io.StringIO()).writerows(rows)
            reimport = api.send("reimports/", newer.getvalue(), dataset=state()[side]).json()
            settle(api)
            times[f"Again after 1% of the {side} records changed"].append(seconds(partial(apply, reimport["id"])))
    for name, taken in times.items():
        print(f"{name} {median(taken):.2f} s: {median(taken) / median(times['A full run']):.2f}×")
    amended, truth = matched_pairs(api, linkage), true_pairs(files[0].parent)
    run("align")
    full = matched_pairs(api, linkage)
    print(f"F1 after the last export {f1(amended, truth):.2f}, and after a full run {f1(full, truth):.2f}")
    print(f"Of {len(amended | full):,} matches, {len(amended ^ full):,} are found by only one of the two")


def settle(api: Client) -> None:
    eventually(lambda: all(job["status"] not in ("queued", "running") for job in api.rows("jobs/")))


if __name__ == "__main__":
    paths = [Path(argument) for argument in sys.argv[1:]]
    with new_server() as (running, client):
        reruns(client, against_the_command(running, client, paths), paths)
