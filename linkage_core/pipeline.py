"""The stages in order. The command line runs them in a loop; the server hands their chunks to workers."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from linkage_core.arrays import Arrays, concatenate, gather, select
from linkage_core.methods import method_for
from linkage_core.methods.method import LearningMethod, Method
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
    records = chunks(task)
    candidates: Arrays = {}

    def retrieve(results: Results, chunk: int) -> Arrays:
        left, right = method.retrieve(results["analyse"], records[chunk])
        return {"left": left, "right": right}

    def align(results: Results, chunk: int) -> Arrays:
        if not candidates:  # duplicates retrieve each other
            candidates.update(distinct_pairs(results["retrieve"]))
        left, right = select(candidates, rows_of(candidates, records[chunk])).values()
        return {"left": left, "right": right, "features": method.align(results["analyse"], left, right)}

    def learn(results: Results, _: int) -> Arrays:
        assert isinstance(method, LearningMethod)
        with same_on_any_cores():
            return method.learn(results["analyse"], with_labelled_pairs(method, results["analyse"], results["align"]))

    def realign(results: Results, chunk: int) -> Arrays:
        own = rows_of(results["learn"], records[chunk])
        left, right = results["learn"]["left"][own], results["learn"]["right"][own]
        return {"left": left, "right": right, "features": method.align(terms(results), left, right)}

    def resolve(results: Results, _: int) -> Arrays:
        aligned = concatenate([results["realign"], results["align"]]) if learns else results["align"]
        pairs = with_labelled_pairs(method, terms(results), aligned)  # of a pair that is there twice, the first
        with same_on_any_cores():
            return {name: pairs[name] for name in ("left", "right", "label")} | method.resolve(terms(results), pairs)

    def explain(results: Results, chunk: int) -> Arrays:
        own = rows_of(results["decide"], records[chunk])
        evidence = method.explain(terms(results), results["decide"]["left"][own], results["decide"]["right"][own])
        evidence[:, 0] += own.start
        return {"evidence": evidence}

    def terms(results: Results) -> Arrays:
        return {**results["analyse"], **results["learn"]} if learns else results["analyse"]

    learning = [Stage("learn", 1, learn, uses_labels=True), Stage("realign", len(records), realign, uses_labels=True)]
    return [
        Stage("analyse", 1, lambda *_: method.analyse()),
        Stage("retrieve", len(records), retrieve),
        Stage("align", len(records), align),
        *(learning if learns else []),
        Stage("resolve", 1, resolve, uses_labels=True),
        Stage("decide", 1, lambda results, _: decide(task, results["resolve"]), uses_labels=True),
        Stage("explain", len(records), explain, uses_labels=True),
    ]


def chunks(task: Task) -> list[range]:
    """The left records in even parts."""
    count = -(-len(task.left) // RECORDS_PER_CHUNK)
    return [range(len(task.left) * at // count, len(task.left) * (at + 1) // count) for at in range(count)]


def rows_of(pairs: Arrays, records: range) -> slice:
    """Where some left records' pairs are, among pairs in their order."""
    return slice(*np.searchsorted(pairs["left"], np.array([records.start, records.stop], pairs["left"].dtype)))


def run(plan: Sequence[Stage], done: Results | None = None) -> Results:
    """Run in this process the stages that are not `done` already."""
    results = dict(done or {})
    for stage in plan:
        if stage.name not in results:
            results[stage.name] = gather(stage.run(results, chunk) for chunk in range(stage.chunks))
    return results
