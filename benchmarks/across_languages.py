"""The Japanese-English figures: python -m benchmarks.across_languages DATA_FOLDER [--encoder] [--quick]

Every figure is cross-validated: a record is scored by SVMs that were fitted without its series, in any of the sets.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.across_languages_fit import (
    SETS,
    Benchmark,
    folds,
    held_out_scorers,
    only,
    read_benchmark,
    training_examples,
)
from linkage_core import pipeline
from linkage_core.across.analysis import English
from linkage_core.across.scoring import Scorer
from linkage_core.embeddings.encoder import DEFAULT_MODEL
from linkage_core.evaluation.ranking import Scores, evaluate
from linkage_core.links import Link, links
from linkage_core.methods.across import AcrossLanguages
from linkage_core.task import Task
from linkage_core.text.names import Authority

DECISIONS, ROUNDS = 50, 5


def run(
    task: Task, scorer: Scorer, done: pipeline.Results | None = None, english: English | None = None
) -> tuple[list[Link], pipeline.Results]:
    """The links, and the stages that another scorer or other labels would not change."""
    plan = [stage for stage in pipeline.stages(task, AcrossLanguages(task, scorer, english)) if stage.name != "explain"]
    results = pipeline.run(plan, done)
    return list(links(task, results)), {stage.name: results[stage.name] for stage in plan if not stage.uses_labels}


class CrossValidation:
    def __init__(self, scorers: Sequence[Scorer], fold_of: Mapping[str, int]) -> None:
        self.scorers, self.fold_of = scorers, fold_of

    def links(self, task: Task, turned: bool = False) -> list[Link]:
        """With `turned`, the Japanese records are on the right."""
        found, done = [], None
        for fold, scorer in enumerate(self.scorers):
            listed, done = run(task, scorer, done)
            found += [link for link in listed if self.fold_of[link[turned].removesuffix("+")] == fold]
        return found

    def one_at_a_time(self, benchmark: Benchmark) -> Scores:
        task, found = benchmark.task, []
        english = English(task.other, Authority([]), [])
        for id_ in sorted({left for left, _ in benchmark.truth}):
            found += run(replace(task, left=only(task.left, {id_})), self.scorers[self.fold_of[id_]], english=english)[
                0
            ]
        return evaluate(found, benchmark.truth)

    def doubled(self, benchmark: Benchmark) -> Scores:
        left = benchmark.task.left
        twice = replace(left, ids=[*left.ids, *(f"{id_}+" for id_ in left.ids)], rows=[*left.rows, *left.rows])
        truth = {(left + mark, right) for left, right in benchmark.truth for mark in ("", "+")}
        return evaluate(self.links(replace(benchmark.task, left=twice)), truth)

    def english_first(self, benchmark: Benchmark) -> Scores:
        """Each English record's best Japanese one. A pair's probability comes from its Japanese record's fold."""
        task = replace(benchmark.task, left=benchmark.task.other, right=benchmark.task.left)
        best = {link.left_id: link for link in sorted(self.links(task, True), key=lambda link: link.probability)}
        return evaluate((link._replace(rank=1) for link in best.values()), {pair[::-1] for pair in benchmark.truth})

    def decided(self, benchmark: Benchmark) -> tuple[Scores, Scores]:
        """The records not decided, before and after the head of the queue is answered from the truth."""
        labels: dict[tuple[str, str], bool] = {}
        before = found = self.links(benchmark.task)
        for _ in range(ROUNDS):
            asked = sorted((link for link in found if link.ask), key=lambda link: link.ask or 0)[: DECISIONS // ROUNDS]
            labels |= {
                (link.left_id, link.right_id): (link.left_id, link.right_id) in benchmark.truth for link in asked
            }
            found = self.links(replace(benchmark.task, labels=dict(labels)))
        rest = set(benchmark.task.left.ids) - {left for left, _ in labels}
        return evaluate(before, benchmark.truth, judged=rest), evaluate(found, benchmark.truth, judged=rest)


def described(scores: Scores) -> str:
    return (
        f"P@1 {scores.precision_at[0]:.1%}, R@5 {scores.recall_at[4]:.1%}, coverage at 95% {scores.coverage:.1%}, "
        f"match precision {scores.precision:.1%} at recall {scores.recall:.1%}"
    )


def figures(validation: CrossValidation, benchmark: Benchmark, quick: bool) -> Iterator[tuple[str, str]]:
    yield "as it is", described(evaluate(validation.links(benchmark.task), benchmark.truth))
    bereft = benchmark.without_partners(benchmark.task.left.ids).task
    matched = {link.left_id for link in validation.links(bereft) if link.match}
    yield "all partners removed", f"{len(matched) / len(bereft.left):.1%} of the records still get a match"
    few = benchmark.with_few_partners()
    yield "a third keep their partners", described(evaluate(validation.links(few.task), few.truth))
    if quick:
        return
    yield "every record twice", described(validation.doubled(benchmark))
    yield "English on the left", f"P@1 {validation.english_first(benchmark).precision_at[0]:.1%}"
    before, after = validation.decided(benchmark)
    yield f"undecided records, before {DECISIONS} decisions", described(before)
    yield f"undecided records, after {DECISIONS} decisions", described(after)
    yield "one at a time", f"P@1 {validation.one_at_a_time(benchmark).precision_at[0]:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", nargs="?", const=DEFAULT_MODEL, help="add a sentence encoder, LaBSE by default")
    parser.add_argument("--quick", action="store_true", help="only the first three figures of each set")
    arguments = parser.parse_args()
    benchmarks = [read_benchmark(arguments.data, name, arguments.encoder) for name in SETS]
    fold_of = folds(benchmarks)
    # As in the product, the SVMs are fitted with LaBSE whichever encoder they then meet.
    scorers = held_out_scorers(training_examples(arguments.data, arguments.encoder and DEFAULT_MODEL), fold_of)
    for benchmark in benchmarks:
        print(benchmark.name)
        for what, figure in figures(CrossValidation(scorers, fold_of), benchmark, arguments.quick):
            print(f"  {what}: {figure}", flush=True)


if __name__ == "__main__":
    main()
