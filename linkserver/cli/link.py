"""`linkserver link`: the server's stages, run in this process."""

import argparse
import csv
import sys
from collections import defaultdict
from pathlib import Path

from linkage_core import pipeline
from linkage_core.api import ranking_stages
from linkage_core.files import blaming
from linkage_core.links import links, without_candidates
from linkage_core.methods import METHODS
from linkage_core.task import Settings
from linkserver.cli.output import check_output
from linkserver.cli.task_options import add_task_arguments, input_files, task_from

HELP = "Link two files, or deduplicate one, without a server."
IDS_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.csv", help="where to write the links")
    parser.add_argument("--top", type=int, default=Settings.top, metavar="K", help="candidates to list per record")
    parser.add_argument("--method", choices=METHODS, default=Settings.method, help="default: %(default)s")
    add_task_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    out: Path = arguments.out
    check_output(out, input_files(arguments))
    task = task_from(arguments, method=arguments.method, top=arguments.top)
    if arguments.method == "embedding" and task.embeddings is None:
        print("Without --mapping, word vectors are learned from the records' own titles.", file=sys.stderr)
    results = pipeline.run(ranking_stages(task))
    with blaming(out), out.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["left_id", "right_id", "rank", "probability", "match", "ask"])
        writer.writerows((*link[:4], int(link.match), link.ask) for link in links(task, results))
    print(f"Wrote {results['decide']['match'].sum():,} matches and their runners-up to {out}.", file=sys.stderr)
    by_reason = defaultdict(list)
    for id_, reason in without_candidates(task, results).items():
        by_reason[reason].append(id_)
    for reason, ids in by_reason.items():
        more = f" and {len(ids) - IDS_SHOWN:,} more" if len(ids) > IDS_SHOWN else ""
        print(f"No candidate for {', '.join(ids[:IDS_SHOWN])}{more}. {reason}", file=sys.stderr)
