"""`linkserver link`: the server's stages, run in this process."""

import argparse
import csv
import sys
from collections import Counter
from pathlib import Path

from linkage_core import pipeline
from linkage_core.api import read_task
from linkage_core.errors import InputError
from linkage_core.links import links, without_candidates
from linkage_core.methods import METHODS
from linkage_core.task import Settings

HELP = "Link two files, or deduplicate one, without a server."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("left", type=Path, metavar="LEFT")
    parser.add_argument("right", type=Path, metavar="RIGHT", nargs="?", help="leave out to deduplicate LEFT")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.csv", help="where to write the links")
    parser.add_argument("--labels", type=Path, metavar="FILE.csv", help="known pairs: left_id,right_id,label (1 or 0)")
    parser.add_argument("--top", type=int, default=Settings.top, metavar="K", help="candidates to list per record")
    parser.add_argument("--method", choices=METHODS, default=Settings.method)
    parser.add_argument(
        "--one-to-one",
        action=argparse.BooleanOptionalAction,
        help="whether a record has at most one partner (inferred by default)",
    )


def run(arguments: argparse.Namespace) -> None:
    if arguments.top < 1:
        raise InputError("--top must be at least 1.")
    out: Path = arguments.out
    if out.resolve() in [path.resolve() for path in (arguments.left, arguments.right, arguments.labels) if path]:
        raise InputError("--out would overwrite %(file)s, which is an input.", file=str(out))
    settings = Settings(arguments.method, arguments.top, arguments.one_to_one)
    task = read_task(arguments.left, arguments.right, arguments.labels, settings)
    results = pipeline.run([stage for stage in pipeline.stages(task) if stage.name != "explain"])
    try:
        with out.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["left_id", "right_id", "rank", "probability", "match", "ask"])
            writer.writerows((*link[:4], int(link.match), link.ask) for link in links(task, results))
    except OSError as error:
        raise InputError("%(file)s: %(problem)s.", file=str(out), problem=str(error.strerror)) from error
    print(f"Wrote {results['decide']['match'].sum():,} matches and their runners-up to {out}.", file=sys.stderr)
    for reason, count in Counter(without_candidates(task, results).values()).items():
        print(f"{count:,} records have no candidate. {reason}", file=sys.stderr)
