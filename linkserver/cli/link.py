"""`linkserver link`: the server's stages, run in this process."""

import argparse
import csv
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from linkage_core.api import ranking_stages
from linkage_core.exports.text import as_text
from linkage_core.files import blaming
from linkage_core.links import Link, links, without_candidates
from linkage_core.methods import METHODS
from linkage_core.tables import Role, Table
from linkage_core.tables.options import listed
from linkage_core.task import Settings, Task
from linkserver.cli.output import check_output
from linkserver.cli.progress import run_with_progress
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
    results = run_with_progress(ranking_stages(task))
    with blaming(out), out.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(_rows(task, links(task, results)))
    matches = results["decide"]["match"].sum()
    print(f"Wrote {matches:,} {'match' if matches == 1 else 'matches'} and the runners-up to {out}.", file=sys.stderr)
    titles = {} if Role.ID in task.left.roles else _titles(task.left)
    by_reason = defaultdict(list)
    for id_, reason in without_candidates(task, results).items():
        by_reason[reason].append(f"“{listed([titles[id_]])}”" if titles else id_)
    for reason, ids in by_reason.items():
        more = f" and {len(ids) - IDS_SHOWN:,} more" if len(ids) > IDS_SHOWN else ""
        print(f"No candidate for {', '.join(ids[:IDS_SHOWN])}{more}. {reason}", file=sys.stderr)


def _rows(task: Task, found: Iterable[Link]) -> Iterator[Sequence[object]]:
    """Ids are written untouched. One made from a record's content tells its owner nothing, so titles come with it."""
    header = ["left_id", "right_id", "rank", "probability", "match", "ask"]
    if Role.ID in task.left.roles and Role.ID in task.other.roles:
        yield header
        yield from ((*link[:4], int(link.match), link.ask) for link in found)
        return
    left, right = _titles(task.left), _titles(task.other)
    yield [*header, "left_title", "right_title"]
    for link in found:
        yield (*link[:4], int(link.match), link.ask, as_text(left[link.left_id]), as_text(right[link.right_id]))


def _titles(table: Table) -> dict[str, str]:
    columns = [*table.columns_with(Role.TITLE), *range(len(table.columns))]
    titles = (next(row[at] for at in columns if row[at].strip()) for row in table.rows)
    return dict(zip(table.ids, titles, strict=True))
