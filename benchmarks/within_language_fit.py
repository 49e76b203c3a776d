"""Fit the shipped same-language SVMs: python -m benchmarks.within_language_fit DATA_FOLDER"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.within_language_sets import FAMILIES, Case, read_set, situations
from linkage_core import pipeline
from linkage_core.methods.within import WithinLanguage
from linkage_core.resolution.candidates import with_labelled_pairs
from linkage_core.resolution.svm import Svm, sigmoid
from linkage_core.within.context import Candidates, Context
from linkage_core.within.features import GENERAL
from linkage_core.within.resolver import SHIPPED, Resolver

PAIRS_EACH = 1000  # drawn from one situation
LIKENESS_COST, CONTEXT_COST = 2.0, 10.0


class Example(NamedTuple):
    family: str
    name: str
    candidates: Candidates
    deduplicates: bool
    features: np.ndarray
    true: np.ndarray


class Sample(NamedTuple):
    features: np.ndarray
    labels: np.ndarray
    costs: np.ndarray
    families: np.ndarray


def examples(data: Path) -> list[Example]:
    """Every situation of every set, aligned."""
    found = []
    for name, family in FAMILIES.items():
        for situation, case in situations(read_set(data, name)):
            method = WithinLanguage(case.task, Resolver.untrained())
            done = pipeline.run([stage for stage in pipeline.stages(case.task, method) if not stage.uses_labels])
            pairs = with_labelled_pairs(method, done["analyse"], done["align"])
            true = is_true(case, pairs["left"], pairs["right"])
            found.append(
                Example(
                    family,
                    f"{name}, {situation}",
                    method.candidates(pairs),
                    case.task.deduplicates,
                    pairs["features"],
                    true,
                )
            )
    return found


def is_true(case: Case, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    ours, theirs = case.task.left.ids, case.task.other.ids
    return np.array(
        [(ours[a], theirs[b]) in case.truth for a, b in zip(left.tolist(), right.tolist(), strict=True)], bool
    )


def fit(given: Sequence[Example], without: Set[str] = frozenset()) -> Resolver:
    """`without` names general features to leave out."""
    sample = _sample(
        given, lambda each: (each.features[:, : len(GENERAL)], (2 * each.features[:, 0].clip(0.025, 0.5)) ** 2)
    )
    likeness = Resolver(_likeness(sample, without), [])
    linkings = [each for each in given if not each.deduplicates]
    contexts = {each.name: Context(each.candidates, likeness.score(each.features), None) for each in linkings}
    linkings = [each for each in linkings if contexts[each.name].rivalry > 0.5]
    rounds: list[Svm] = []

    def inputs(each: Example) -> tuple[np.ndarray, np.ndarray]:
        context = contexts[each.name]
        before = sigmoid(rounds[0].log_odds(context.features())) if rounds else None
        return context.features(before), (sigmoid(context.score + 2) if before is None else before).clip(0.02)

    for _ in range(2):
        features, labels, costs, _ = _sample(linkings, inputs)
        svm = Svm.untrained(features).fit(features, labels, CONTEXT_COST * costs)
        rounds.append(svm.calibrate(svm.margins(features), labels, costs))
    return replace(likeness, rounds=rounds)


def _likeness(sample: Sample, without: Set[str]) -> Svm:
    """Two things keep it from learning which set a pair is from, which would not carry over to another.

    Each family has an intercept of its own while fitting, and a feature whose weight gets the wrong sign is dropped.
    """
    families = sample.families[:, None] == np.unique(sample.families)
    signs = np.array([-1 if _speaks_against(name) else 1 for name in GENERAL])
    used = np.array([name not in without for name in GENERAL])
    while True:
        features = np.column_stack([sample.features * used, families]).astype(np.float32)
        svm = Svm.untrained(features)
        svm = replace(svm, spread=np.r_[svm.spread[: len(GENERAL)], np.full(families.shape[1], 0.17)])
        svm = svm.fit(features, sample.labels, LIKENESS_COST * sample.costs)
        signed = svm.weights[1 : 1 + len(GENERAL)] * signs * used
        if signed.min() >= 0:
            break
        used &= signed > signed.min() / 2
    own = slice(len(GENERAL))
    average_family = svm.weights[1 + len(GENERAL) :] @ (1 / families.shape[1] - svm.centre[len(GENERAL) :]) / 0.17
    weights = np.r_[svm.weights[0] + average_family, signed * signs]
    return replace(
        svm, centre=svm.centre[own], spread=svm.spread[own], landmarks=svm.landmarks[:, own], weights=weights
    )


def _speaks_against(name: str) -> bool:
    """Whether more of a general feature makes a match less likely."""
    return any(
        word in name
        for word in ("unmatched", "disagree", "conflict", "gap", "crowded", "missing", "replaced", "differs")
    )


def _sample(given: Sequence[Example], inputs: Callable[[Example], tuple[np.ndarray, np.ndarray]]) -> Sample:
    """`inputs` gives features, and how hard each pair looks. Each family costs the same, and a set counts twice."""
    in_family = Counter(each.family for each in given)
    parts = []
    for each in given:
        features, hardness = inputs(each)
        chance = np.where(each.true, 1, hardness.astype(float))
        chance = np.minimum(1, chance * PAIRS_EACH / chance.sum())
        rows = np.flatnonzero(np.random.default_rng(0).random(len(chance)) < chance)
        size = max(each.true.sum(), 0.3 * each.candidates.sizes[0], 300) * in_family[each.family]
        costs = (2 if each.name.endswith("whole") else 1) / chance[rows] / size
        parts.append((features[rows].astype(np.float32), each.true[rows], costs, np.full(len(rows), each.family)))
    return Sample(*map(np.concatenate, zip(*parts, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    given = examples(parser.parse_args().data)
    SHIPPED.write_text(json.dumps(fit(given).to_json() | {"fitted on": list(FAMILIES), "features": GENERAL}) + "\n")


if __name__ == "__main__":
    main()
