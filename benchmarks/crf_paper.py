"""The CRF paper's tables 4 to 6 and its training time: python -m benchmarks.crf_paper DATA_FOLDER"""

import argparse
import random
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from benchmarks.within_language_sets import read_set
from linkage_core.alignment.annotated import read_annotated
from linkage_core.alignment.model import Crf
from linkage_core.evaluation.protocol import Curve, curves, draw, max_f
from linkage_core.tables import Role, Table
from linkage_core.task import Task
from linkage_core.within.presets import shipped
from linkage_core.within.training import SHIPPED_ALIGNMENTS, fit

CORA = ("author", "title", "venue", "year", "pages")


def with_columns(table: Table, *names: str) -> Table:
    kept = [table.columns.index(name) for name in names]
    rows = [[row[at] for at in kept] for row in table.rows]
    return replace(table, columns=names, roles=[table.roles[at] for at in kept], rows=rows)


def as_strings(table: Table) -> Table:
    """Each record's fields, joined in an order of its own."""
    draw = random.Random(0)
    rows = [[" ".join(draw.sample(row, len(row)))] for row in table.rows]
    return replace(table, columns=["text"], roles=[Role.TITLE], rows=rows)


def show(name: str, found: Mapping[str, Curve]) -> None:
    print(
        f"{name:<36}",
        *(f"{key} {100 * it.max_f:.1f} ± {100 * it.deviation:.1f}" for key, it in found.items()),
        sep="  ",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    restaurant, cora, shuffled = (
        read_set(parser.parse_args().data, it) for it in ("restaurant", "cora", "cora_shuffled")
    )
    for columns in ("name",), ("addr",), ("name", "addr", "city", "type"):
        for sampling in ("similarity", "random")[: 2 if len(columns) == 1 else 1]:
            task = Task(with_columns(restaurant.task.left, *columns))
            show(f"{' '.join(columns)}, {sampling}", max_f(task, restaurant.truth, sampling))
    fielded = with_columns(cora.task.left, *CORA)
    sample = draw(Task(fielded), cora.truth, "similarity", 3)
    show("Cora", curves(Task(fielded), sample))
    show("Cora, fielded against string", curves(Task(fielded, as_strings(fielded)), sample))
    show("Cora, both strings", max_f(shuffled.task, shuffled.truth, k=3))

    annotated, untrained = read_annotated(SHIPPED_ALIGNMENTS.read_bytes()), shipped("default")
    fit(untrained := Crf.untrained(untrained.similarities, untrained.features), annotated[:1])  # loads the kernels
    started = time.perf_counter()
    trained = fit(untrained, annotated)
    print(f"Training the default CRF: {time.perf_counter() - started:.2f} s, {trained.trained_on}")


if __name__ == "__main__":
    main()
