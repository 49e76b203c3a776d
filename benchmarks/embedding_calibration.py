"""Fit the weights that turn equation 2's scores into probabilities: python -m benchmarks.embedding_calibration DATA

Prints each set's result with weights fitted to the other sets, then writes the weights fitted to all of them.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from linkage_core import pipeline
from linkage_core.api import read_task
from linkage_core.embeddings import calibration
from linkage_core.methods import method_for
from linkage_core.resolution.candidates import with_labelled_pairs
from linkage_core.task import Settings

SETS = {
    "across": ["cross_language/prints_dev", "cross_language/wikidata_titles", "cross_language/anime_dev"],
    "within": ["same_language/restaurant", "same_language/dblp_acm", "same_language/abt_buy"],
}
WEIGHTS = Path(calibration.__file__).with_suffix(".json")
NO_PRIOR = np.zeros(4), 100.0

Labelled = tuple[np.ndarray, np.ndarray]


def described(folder: Path, method: str, artists: Path) -> Labelled:
    left, *right = (
        path for name in ("records", "left", "ja", "right", "en") if (path := folder / f"{name}.csv").exists()
    )
    task = read_task(left, right[0] if right else None, folder / "truth.csv", Settings(method), artists)
    truth = set(zip(task.labelled["left"].tolist(), task.labelled["right"].tolist(), strict=True))
    task = read_task(left, right[0] if right else None, None, Settings(method), artists)
    results = pipeline.run([stage for stage in pipeline.stages(task) if not stage.uses_labels])
    scorer = method_for(task)
    pairs = with_labelled_pairs(scorer, results["analyse"], results["align"])
    labels = [pair in truth for pair in zip(pairs["left"].tolist(), pairs["right"].tolist(), strict=True)]
    return scorer.describe(pairs), np.array(labels, float)


def fitted(sets: list[Labelled]) -> np.ndarray:
    return calibration.fit_weights(*map(np.concatenate, zip(*sets, strict=True)), *NO_PRIOR)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("methods", nargs="*", default=["embedding", "translation", "encoder"])
    options = parser.parse_args()
    weights = json.loads(WEIGHTS.read_text())
    for method in options.methods:
        for kind, names in SETS.items():
            sets = {
                name: described(options.data / name, method, options.data / "support/artists.csv") for name in names
            }
            for name, (features, labels) in sets.items():
                others = fitted([other for key, other in sets.items() if key != name])
                probability = calibration.probabilities(features, np.full(len(labels), -1), others)
                sure = probability >= 0.5
                print(
                    f"{method}, {name}: expected {probability.sum():.0f} true candidates and found {labels.sum():.0f}; "
                    f"of {sure.sum()} matches, {probability[sure].sum():.0f} and {labels[sure].sum():.0f}",
                    flush=True,
                )
            weights[method][kind] = fitted(list(sets.values())).round(2).tolist()
    WEIGHTS.write_text(json.dumps(weights) + "\n")


if __name__ == "__main__":
    main()
