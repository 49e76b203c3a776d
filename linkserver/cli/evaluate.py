"""`linkserver evaluate`: the methods against a file of true pairs."""

import argparse
import json
import sys
from collections.abc import Callable, Sequence, Set
from pathlib import Path
from typing import Any

from linkage_core.errors import InputError
from linkage_core.evaluation.ranking import DEPTHS, Pair, Scores
from linkage_core.evaluation.samplings import SAMPLINGS, curves_of, plot_all
from linkage_core.files import blaming, read_file
from linkage_core.methods import METHODS
from linkage_core.tables.labels import read_labels
from linkage_core.task import Task
from linkserver.cli.output import check_output
from linkserver.cli.task_options import add_task_arguments, input_files, task_from

HELP = "Measure the methods against known true pairs."

Report = tuple[dict[str, Any], str, Callable[[], bytes]]  # as JSON values, as a table, and how to draw it


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--truth", type=Path, required=True, metavar="FILE.csv", help="every pair: left_id,right_id")
    measures = parser.add_mutually_exclusive_group()
    measures.add_argument("--method", choices=METHODS, action="append", help="may be repeated; by default all")
    measures.add_argument(
        "--max-f", nargs="*", choices=SAMPLINGS, help="the CRF paper's protocol instead, by default with both samplings"
    )
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="where to draw the result")
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")
    add_task_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.chart:
        if arguments.chart.suffix.lower() != ".svg":
            raise InputError("The chart is an SVG picture: give --chart a name that ends in .svg.")
        check_output(arguments.chart, [arguments.truth, *input_files(arguments)])
    task = task_from(arguments)
    labels = read_file(arguments.truth, lambda data: read_labels(data, task.left, task.right))
    truth = {pair for pair, label in labels.items() if label}
    if not truth:
        raise InputError("%(file)s lists no true pair.", file=str(arguments.truth))
    if arguments.max_f is None:
        figures, table, draw = _rank(task, truth, arguments.method)
    else:
        figures, table, draw = _max_f(task, truth, arguments.max_f or SAMPLINGS)
    print(json.dumps(figures, indent=2) if arguments.json else table)
    if arguments.chart:
        with blaming(arguments.chart):
            arguments.chart.write_bytes(draw())


def _rank(task: Task, truth: Set[Pair], methods: list[str] | None) -> Report:
    from linkage_core.evaluation.chart import chart
    from linkage_core.evaluation.methods import measure, with_method

    scores: dict[str, Scores] = {}
    for method in dict.fromkeys(methods or METHODS):
        try:
            scores[method] = measure(with_method(task, method), truth)
        except InputError as error:
            if methods:
                raise
            print(f"{method} is left out. {error}", file=sys.stderr)
    if not scores:
        raise InputError("No method could be measured.")
    header = [*(f"{measure}@{n}" for measure in "PR" for n in DEPTHS), "Cover", "Prec.", "Recall", "F1"]
    rows = {
        method: [*own.precision_at, *own.recall_at, own.coverage, own.precision, own.recall, own.f1]
        for method, own in scores.items()
    }
    records = next(iter(scores.values())).records
    table = f"{_table(header, rows)}\nPer cent, over {records:,} records that have a partner."
    return {method: own._asdict() for method, own in scores.items()}, table, lambda: chart(scores)


def _max_f(task: Task, truth: Set[Pair], samplings: Sequence[str]) -> Report:
    found = {sampling: curves_of(task, truth, sampling) for sampling in samplings}
    rows = {
        f"{name}, {sampling} sampling": [curve["max_f"], curve["deviation"]]
        for sampling, curves in found.items()
        for name, curve in curves.items()
    }
    return found, f"{_table(['max-F', 's.d.'], rows)}\nPer cent, over the splits.", lambda: plot_all(found)


def _table(header: list[str], rows: dict[str, list[float]]) -> str:
    width = max(map(len, rows))
    lines = [" " * width + "".join(f" {name:>6}" for name in header)]
    lines += [f"{name:<{width}}" + "".join(f" {100 * share:6.1f}" for share in row) for name, row in rows.items()]
    return "\n".join(lines)
