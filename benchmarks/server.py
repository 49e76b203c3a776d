"""Runs through a server: against `linkserver link`, and again after decisions or a newer export.

python -m benchmarks.server LEFT.csv [RIGHT.csv]
"""

import csv
import io
import sys
from pathlib import Path
from statistics import median

from benchmarks.measuring import ROUNDS, new_server, seconds
from tests.linkserver.serving import Client, Server, eventually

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


def reruns(api: Client, linkage: int, left: Path) -> None:
    def run(kind: str) -> None:
        assert api.wait(api.post("jobs/", kind=kind, linkage=linkage).json()["id"])["status"] == "succeeded"

    def apply(reimport: int) -> None:
        before = api.get(f"linkages/{linkage}/").json()["run"]
        api.post(f"reimports/{reimport}/apply/").raise_for_status()
        eventually(lambda: api.get(f"linkages/{linkage}/").json()["run"] != before)

    with left.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    dataset = api.get(f"linkages/{linkage}/").json()["left"]
    times: dict[str, list[float]] = {"full": [], f"{DECISIONS} decisions": [], "1% of the left records changed": []}
    full, decided, changed = times.values()
    for turn in range(ROUNDS):
        full.append(seconds(lambda: run("align")))
        for link in api.get("links/", linkage=linkage, status="proposed").json()["results"][:DECISIONS]:
            api.post("decisions/", link=link["id"], verdict="accept" if link["match"] else "reject").raise_for_status()
        decided.append(seconds(lambda: run("run")))
        for row in rows[turn::CHANGED]:
            row[1] += " revised"
        csv.writer(newer := io.StringIO()).writerows([header, *rows])
        reimport = api.send("reimports/", newer.getvalue(), dataset=dataset).json()
        api.wait(reimport["job"])
        changed.append(seconds(lambda reimport=reimport: apply(reimport["id"])))
    print(f"A full run {median(times.pop('full')):.2f} s")
    for name, taken in times.items():
        print(f"Again after {name} {median(taken):.2f} s: {median(taken) / median(full):.2f}×")


if __name__ == "__main__":
    paths = [Path(argument) for argument in sys.argv[1:]]
    with new_server() as (running, client):
        reruns(client, against_the_command(running, client, paths), paths[0])
