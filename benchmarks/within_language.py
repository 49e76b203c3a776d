"""The same-language figures: python -m benchmarks.within_language DATA_FOLDER [SET ...] [--ablation]

Every figure is cross-validated: a set is scored by SVMs that were fitted without any set of its family.
"""

import argparse
import random
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.within_language_fit import examples, fit, is_true
from benchmarks.within_language_sets import FAMILIES, Case, keeping, read_set
from linkage_core import pipeline
from linkage_core.arrays import Arrays, select
from linkage_core.methods.within import WithinLanguage
from linkage_core.task import Task
from linkage_core.within.aligner import Aligner, Direction
from linkage_core.within.cells import COMPARED
from linkage_core.within.features import GENERAL, PER_FIELD
from linkage_core.within.resolver import Resolver

ROUNDS, EACH_ROUND, HANDFUL = 10, 20, 5
# The general features that need no alignment
UNALIGNED = (
    "cosine", "title trigrams", "title spelling", "title equal", "title missing", "equal fields", "rarest equal field",
    "date gap", "quantity gap",
)  # fmt: skip


class WithoutCrf(WithinLanguage):
    def features(self, aligner: Aligner, ours: Direction, theirs: Direction) -> np.ndarray:
        rows = super().features(aligner, ours, theirs)
        return rows * np.r_[np.isin(GENERAL, UNALIGNED), np.tile(np.isin(PER_FIELD, COMPARED.names), len(self.fields))]


class Trial:
    """One set, aligned once and resolved with any labels."""

    def __init__(self, case: Case, resolver: Resolver, method: type[WithinLanguage] = WithinLanguage) -> None:
        self.case, self.resolver, self.method = case, resolver, method
        self.aligned = pipeline.run([stage for stage in self.plan(case.task) if not stage.uses_labels])

    def plan(self, task: Task) -> list[pipeline.Stage]:
        return pipeline.stages(task, self.method(task, self.resolver))[:-1]

    def decided(self, labels: Mapping[tuple[str, str], bool]) -> Arrays:
        return pipeline.run(self.plan(replace(self.case.task, labels=labels)), self.aligned)["decide"]

    def f1(self, pairs: Arrays) -> float:
        matched = select(pairs, pairs["match"])
        right = is_true(self.case, matched["left"], matched["right"]).sum()
        return 200 * right / (len(matched["left"]) + len(self.case.truth))

    def answers(self, pairs: Arrays, rows: np.ndarray) -> dict[tuple[str, str], bool]:
        ours, theirs = self.case.task.left.ids, self.case.task.other.ids
        ids = [(ours[pairs["left"][at]], theirs[pairs["right"][at]]) for at in rows]
        return {pair: pair in self.case.truth for pair in ids}

    def asked(self, pairs: Arrays, count: int) -> dict[tuple[str, str], bool]:
        return self.answers(pairs, np.flatnonzero((pairs["ask"] > 0) & (pairs["ask"] <= count)))

    def with_200_labels(self, pairs: Arrays) -> float:
        labels: dict[tuple[str, str], bool] = {}
        for _ in range(ROUNDS):
            labels |= self.asked(pairs, EACH_ROUND)
            pairs = self.decided(labels)
        return self.f1(pairs)


def figures(trial: Trial) -> dict[str, float]:
    first = trial.decided({})
    retrieved = trial.aligned["align"]
    asked = trial.asked(first, 4 * EACH_ROUND)
    drawn = trial.answers(first, np.array(random.Random(0).sample(range(len(first["left"])), HANDFUL)))
    true = is_true(trial.case, first["left"], first["right"])
    bins = (first["probability"] * 10).astype(int)
    listed = first["probability"] >= 0.1
    return {
        "retrieved": 100 * is_true(trial.case, retrieved["left"], retrieved["right"]).sum() / len(trial.case.truth),
        "no labels": trial.f1(first),
        "200 labels": trial.with_200_labels(first),
        "first 5": trial.f1(trial.decided(trial.asked(first, HANDFUL))),
        "any 5": trial.f1(trial.decided(drawn)),
        "rejections only": trial.f1(trial.decided({pair: true for pair, true in asked.items() if not true})),
        "acceptances only": trial.f1(trial.decided({pair: true for pair, true in asked.items() if true})),
        "calibration error": 100
        * np.abs(np.bincount(bins, listed * (first["probability"] - true))).sum()
        / listed.sum(),
    }


def invented(case: Case, resolver: Resolver) -> dict[str, float]:
    """The share of left records with a match, once one record of every true pair is gone."""
    ids, found = {*case.task.left.ids, *case.task.other.ids}, {}
    draw = random.Random(0)
    for name, gone in {
        "every right partner removed": {right for _, right in case.truth},
        "one of each pair removed at random": {draw.choice(pair) for pair in sorted(case.truth)},
    }.items():
        trial = Trial(keeping(case, ids - gone), resolver)
        pairs = trial.decided({})
        found[name] = 100 * len(set(pairs["left"][pairs["match"]])) / len(trial.case.task.left)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=list(FAMILIES))
    parser.add_argument("--ablation", action="store_true", help="without any feature that comes from an alignment")
    arguments = parser.parse_args()
    given = examples(arguments.data)
    without = set(GENERAL) - set(UNALIGNED) if arguments.ablation else set()
    for name in arguments.sets:
        resolver = fit([each for each in given if each.family != FAMILIES[name]], without)
        case = read_set(arguments.data, name)
        if arguments.ablation:
            trial = Trial(case, resolver, WithoutCrf)
            found = {"no labels": trial.f1(first := trial.decided({})), "200 labels": trial.with_200_labels(first)}
        else:
            found = figures(Trial(case, resolver)) | (invented(case, resolver) if name == "dblp_acm" else {})
        print(f"{name:<17}", *(f"{measure} {value:.1f}" for measure, value in found.items()), sep="  ", flush=True)


if __name__ == "__main__":
    main()
