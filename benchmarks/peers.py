"""Whole processes side by side with the peers: python -m benchmarks.peers DATA_FOLDER PEERS_FOLDER PEERS_PYTHON

PEERS_FOLDER holds the peers' `run.py`, and PEERS_PYTHON has their packages. References that take minutes run once.
"""

import argparse
import csv
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.measuring import ROUNDS, f1, true_pairs

Figures = dict[str, float]
LABELLING = """
import pathlib, sys
from benchmarks.within_language import Resolver, Trial, read_set
trial = Trial(read_set(pathlib.Path(sys.argv[1]), "cora"), Resolver.shipped())
print(trial.with_200_labels(trial.decided({})))
"""


def process(*arguments: object, **environment: str) -> tuple[Figures, str]:
    start, command = time.perf_counter(), [sys.executable, *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=os.environ | environment
    ) as child:
        _, status, used = os.wait4(child.pid, 0)
        assert status == 0 and child.stdout, command
        return {"wall": time.perf_counter() - start, "rss_mb": used.ru_maxrss / 1024}, child.stdout.read().decode()


def link(folder: Path, *options: str, **environment: str) -> Figures:
    files = [path for name in ("records", "left", "right", "ja", "en") if (path := folder / f"{name}.csv").exists()]
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "links.csv"
        figures, _ = process("-m", "linkserver", "link", *files, "--out", out, *options, **environment)
        with out.open(encoding="utf-8") as file:
            found = {(row["left_id"], row["right_id"]) for row in csv.DictReader(file) if row["match"] == "1"}
    return figures | {"F1": f1(found, true_pairs(folder))}


def show(work: str, ours: Sequence[Figures], reference: str, theirs: Sequence[Figures]) -> None:
    a, b = ({name: median(run[name] for run in runs) for name in ("wall", "rss_mb", "F1")} for runs in (ours, theirs))
    cells = [f"{one['wall']:.1f} s, {one['rss_mb']:.0f} MB, F1 {one['F1']:.1f}" for one in (a, b)]
    ratios = f"{a['wall'] / b['wall']:.2f}× | {a['rss_mb'] / b['rss_mb']:.2f}×"
    print(f"| {work} | {cells[0]} | {reference}: {cells[1]} | {ratios} |", flush=True)


def main(data: Path, peers: Path, python: Path) -> None:
    def peer(name: str, data_set: str) -> Figures:
        figures = json.loads(subprocess.check_output([python, peers / "run.py", name, "900", data_set]))
        return figures | {"F1": 100 * figures["F1"]}

    def labelling() -> Figures:
        figures, printed = process("-c", LABELLING, data)
        return figures | {"F1": float(printed)}

    print("| Work | linkserver | Reference | Time | Memory |\n|---|---|---|---|---|")
    for name in "dblp_scholar", "historical_50k":
        ours, theirs = zip(
            *((link(data / "same_language" / name), peer("splink", name)) for _ in range(ROUNDS)), strict=True
        )
        show(name, ours, "Splink", theirs)
    show("cora with 200 labels", [labelling() for _ in range(ROUNDS)], "dedupe", [peer("dedupe", "cora")])
    prints = data / "cross_language" / "prints_dev"
    ours = [link(prints) for _ in range(ROUNDS)]
    if importlib.util.find_spec("sentence_transformers"):
        show("prints_dev", ours, "`--method encoder`", [link(prints, "--method", "encoder")])
    else:
        print(f"prints_dev {median(run['wall'] for run in ours):.1f} s; the encoder is not installed")
    with tempfile.TemporaryDirectory() as empty:
        cold = link(prints, NUMBA_CACHE_DIR=empty)
    print(f"A cold start on prints_dev, which compiles its kernels: {cold['wall']:.0f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for argument in "data", "peers", "python":
        parser.add_argument(argument, type=Path)
    main(**vars(parser.parse_args()))
