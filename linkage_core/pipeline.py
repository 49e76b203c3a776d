"""The stages in order. The command line runs them in a loop; the server hands their chunks to workers."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from linkage_core.arrays import Arrays, concatenate, gather, select
from linkage_core.methods import method_for
from linkage_core.methods.learning import LearningMethod
from linkage_core.methods.method import Method
from linkage_core.resolution.candidates import distinct_pairs, with_labelled_pairs
from linkage_core.task import Task
from linkage_core.threads import same_on_any_cores

RECORDS_PER_CHUNK = 2000

Results = Mapping[str, Arrays]  # each finished stage's chunks, concatenated, by the stage's name


class Stage(NamedTuple):
    name: str
    chunks: int
    run: Callable[[Results, int], Arrays]
    uses_labels: bool = False  # the stages before the first such one need no rerun when only decisions changed


def stages(task: Task, chosen: Method | None = None) -> list[Stage]:
    """`chosen` takes the place of the method that the task's settings name."""
    from linkage_core.resolution.decide import decide  # it loads Numba, which importing the package must not

    method = chosen or method_for(task)
    learns = isinstance(method, LearningMethod)
    records = range(len(task.left))
    chunks = [records[start : start + RECORDS_PER_CHUNK] for start in records[::RECORDS_PER_CHUNK]]
    candidates: Arrays = {}

    def retrieve(results: Results, chunk: int) -> Arrays:
        left, right = method.retrieve(results["analyse"], chunks[chunk])
        return {"left": left, "right": right}

    def align(results: Results, chunk: int) -> Arrays:
        if not candidates:  # duplicates retrieve each other
            candidates.update(distinct_pairs(results["retrieve"]))
        left, right = select(candidates, rows(candidates, chunk)).values()
        return {"left": left, "right": right, "features": method.align(results["analyse"], left, right)}

    def learn(results: Results, _: int) -> Arrays:
        assert isinstance(method, LearningMethod)
        with same_on_any_cores():
            return method.learn(results["analyse"], with_labelled_pairs(method, results["analyse"], results["align"]))

    def realign(results: Results, chunk: int) -> Arrays:
        left, right = (results["learn"][side][rows(results["learn"], chunk)] for side in ("left", "right"))
        return {"left": left, "right": right, "features": method.align(terms(results), left, right)}

    def resolve(results: Results, _: int) -> Arrays:
        aligned = concatenate([results["realign"], results["align"]]) if learns else results["align"]
        pairs = with_labelled_pairs(method, terms(results), aligned)  # of a pair that is there twice, the first
        with same_on_any_cores():
            return {name: pairs[name] for name in ("left", "right", "label")} | method.resolve(terms(results), pairs)

    def explain(results: Results, chunk: int) -> Arrays:
        own = rows(results["decide"], chunk)
        evidence = method.explain(terms(results), results["decide"]["left"][own], results["decide"]["right"][own])
        evidence[:, 0] += own.start
        return {"evidence": evidence}

    def terms(results: Results) -> Arrays:
        return {**results["analyse"], **results["learn"]} if learns else results["analyse"]

    def rows(pairs: Arrays, chunk: int) -> slice:
        return slice(*np.searchsorted(pairs["left"], [chunks[chunk].start, chunks[chunk].stop]))

    learning = [Stage("learn", 1, learn, uses_labels=True), Stage("realign", len(chunks), realign, uses_labels=True)]
    return [
        Stage("analyse", 1, lambda *_: method.analyse()),
        Stage("retrieve", len(chunks), retrieve),
        Stage("align", len(chunks), align),
        *(learning if learns else []),
        Stage("resolve", 1, resolve, uses_labels=True),
        Stage("decide", 1, lambda results, _: decide(task, results["resolve"]), uses_labels=True),
        Stage("explain", len(chunks), explain, uses_labels=True),
    ]


def run(plan: Sequence[Stage], done: Results | None = None) -> Results:
    """Run in this process the stages that are not `done` already."""
    results = dict(done or {})
    for stage in plan:
        if stage.name not in results:
            results[stage.name] = gather(stage.run(results, chunk) for chunk in range(stage.chunks))
    return results
