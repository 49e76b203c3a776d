"""`linkserver link`: the server's stages, run in this process."""

import argparse
import csv
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from linkage_core.api import ranking_stages
from linkage_core.arrays import Arrays, select
from linkage_core.exports.text import as_text
from linkage_core.files import blaming
from linkage_core.links import without_candidates
from linkage_core.methods import METHODS
from linkage_core.tables import Role, Table
from linkage_core.tables.options import listed
from linkage_core.task import Settings, Task
from linkserver.cli.output import check_output
from linkserver.cli.progress import run_with_progress
from linkserver.cli.task_options import add_task_arguments, input_files, task_from

HELP = "Link two files, or deduplicate one, without a server."
IDS_SHOWN = 10
BATCH = 100_000
END = csv.excel.lineterminator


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
        file.writelines(_lines(task, results["decide"]))
    matches = results["decide"]["match"].sum()
    print(f"Wrote {matches:,} {'match' if matches == 1 else 'matches'} and the runners-up to {out}.", file=sys.stderr)
    titles = {} if Role.ID in task.left.roles else _titles(task.left)
    by_reason = defaultdict(list)
    for id_, reason in without_candidates(task, results).items():
        by_reason[reason].append(f"“{listed([titles[id_]])}”" if titles else id_)
    for reason, ids in by_reason.items():
        more = f" and {len(ids) - IDS_SHOWN:,} more" if len(ids) > IDS_SHOWN else ""
        print(f"No candidate for {', '.join(ids[:IDS_SHOWN])}{more}. {reason}", file=sys.stderr)


def _lines(task: Task, pairs: Arrays) -> Iterator[str]:
    """Many at a time. Ids are untouched. One made from a record's content says nothing, so titles come with it."""
    sides = {"left": task.left, "right": task.other}
    ids = {side: _quoted(table.ids) for side, table in sides.items()}
    titled = {} if all(Role.ID in table.roles for table in sides.values()) else sides
    titles = {side: _quoted(map(as_text, _titles(table).values())) for side, table in titled.items()}
    yield ",".join(["left_id,right_id,rank,probability,match,ask", *(f"{side}_title" for side in titles)]) + END
    counts = np.array(list(map(str, range(1 + max(pairs[name].max(initial=1) for name in ("rank", "ask"))))), object)
    for start in range(0, len(pairs["left"]), BATCH):
        some = select(pairs, slice(start, start + BATCH))
        columns = [
            *(ids[side][some[side]] for side in ids),
            counts[some["rank"]],
            _spelt(some["probability"]),
            counts[some["match"].astype(int)],
            np.where(some["ask"] > 0, counts[some["ask"]], ""),
            *(titles[side][some[side]] for side in titles),
        ]
        yield END.join(map(",".join, zip(*(column.tolist() for column in columns), strict=True))) + END


def _quoted(texts: Iterable[object]) -> np.ndarray:
    """As CSV cells, once for each record and not for each of its pairs."""
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append)).writerows(zip(texts))
    return np.array([line.removesuffix(END) for line in lines], object)


def _spelt(numbers: np.ndarray) -> np.ndarray:
    distinct, which = np.unique(numbers, return_inverse=True)
    return np.array(list(map(str, distinct.tolist())), object)[which]


def _titles(table: Table) -> dict[str, str]:
    columns = [*table.columns_with(Role.TITLE), *range(len(table.columns))]
    titles = (next(row[at] for at in columns if row[at].strip()) for row in table.rows)
    return dict(zip(table.ids, titles, strict=True))
