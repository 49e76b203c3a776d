"""The stages in order. The command line runs them in a loop; the server hands their chunks to workers."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from linkage_core.arrays import Arrays, concatenate, select
from linkage_core.methods import method_for
from linkage_core.resolution.candidates import with_labelled_pairs
from linkage_core.resolution.decide import decide
from linkage_core.task import Task

RECORDS_PER_CHUNK = 2000

Results = Mapping[str, Arrays]  # each finished stage's chunks, concatenated, by the stage's name


class Stage(NamedTuple):
    name: str
    chunks: int
    run: Callable[[Results, int], Arrays]
    uses_labels: bool = False  # the stages before the first such one need no rerun when only decisions changed


def stages(task: Task) -> list[Stage]:
    method = method_for(task)
    records = range(len(task.left))
    chunks = [records[start : start + RECORDS_PER_CHUNK] for start in records[::RECORDS_PER_CHUNK]]

    def align(results: Results, chunk: int) -> Arrays:
        left, right = method.retrieve(results["analyse"], chunks[chunk])
        return {"left": left, "right": right, "features": method.align(results["analyse"], left, right)}

    def resolve(results: Results, _: int) -> Arrays:
        pairs = with_labelled_pairs(method, results["analyse"], results["align"])
        return {name: pairs[name] for name in ("left", "right", "label")} | method.resolve(results["analyse"], pairs)

    def explain(results: Results, chunk: int) -> Arrays:
        first, last = np.searchsorted(results["decide"]["left"], [chunks[chunk].start, chunks[chunk].stop])
        listed = select(results["decide"], slice(first, last))
        evidence = method.explain(results["analyse"], listed["left"], listed["right"])
        evidence[:, 0] += first
        return {"evidence": evidence}

    return [
        Stage("analyse", 1, lambda *_: method.analyse()),
        Stage("align", len(chunks), align),
        Stage("resolve", 1, resolve, uses_labels=True),
        Stage("decide", 1, lambda results, _: decide(task, results["resolve"]), uses_labels=True),
        Stage("explain", len(chunks), explain, uses_labels=True),
    ]


def run(plan: Sequence[Stage], done: Results | None = None) -> Results:
    """Run in this process the stages that are not `done` already."""
    results = dict(done or {})
    for stage in plan:
        if stage.name not in results:
            results[stage.name] = concatenate([stage.run(results, chunk) for chunk in range(stage.chunks)])
    return results
