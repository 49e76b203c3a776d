"""Upload to stored links through a server, against `linkserver link`: the time of each, and whether they agree.

python benchmarks/server.py LEFT.csv [RIGHT.csv]
"""

import csv
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.linkserver.serving import Client, Server

ROUNDS = 5


def main(files: list[Path]) -> None:
    home = Path(tempfile.mkdtemp(prefix="linkserver-"))
    out = home / "links.csv"
    served_seconds, command_seconds = [], []
    try:
        with Server(home) as server:
            api = Client(server.url, server.command("token", "admin").stdout.strip())
            for _ in range(ROUNDS):
                start = time.perf_counter()
                server.command("link", *files, "--out", out).check_returncode()
                command_seconds.append(time.perf_counter() - start)
                start = time.perf_counter()
                linkage = api.link(*(api.upload(file.read_bytes())["id"] for file in files))
                served_seconds.append(time.perf_counter() - start)
            start = time.perf_counter()
            links = api.links(linkage)
            reading = time.perf_counter() - start
        with out.open(encoding="utf-8") as file:
            written = {
                (row["left_id"], row["right_id"]): (int(row["rank"]), float(row["probability"]), row["match"] == "1")
                for row in csv.DictReader(file)
            }
    finally:
        shutil.rmtree(home)
    same = written == {pair: (link["rank"], link["probability"], link["match"]) for pair, link in links.items()}
    served, command = statistics.median(served_seconds), statistics.median(command_seconds)
    print(f"{len(links):,} links, {'the same' if same else 'DIFFERENT'} both ways; read over REST in {reading:.1f} s")
    print(f"command line {command:.1f} s, server {served:.1f} s ({served / command:.2f}×), median of {ROUNDS}")
    print(f"the server's first run, which loads its libraries: {served_seconds[0]:.1f} s")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
