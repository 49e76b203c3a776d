"""From scored pairs to the list that users see. Labels outrank every model."""

import numpy as np

from linkage_core.arrays import Arrays, select
from linkage_core.resolution.candidates import pair_keys
from linkage_core.resolution.groups import ranks
from linkage_core.resolution.queue import ask_order
from linkage_core.task import Task


def decide(task: Task, scored: Arrays) -> Arrays:
    """`left`, `right`, `rank`, `probability`, `match` and `ask` of each listed pair, by left record and rank."""
    label = scored["label"]
    pairs = scored | {
        "probability": np.where(label < 0, scored["probability"], label).astype(np.float64),
        "match": np.where(label < 0, scored["match"], label == 1),
    }
    pairs["ask"] = ask_order(pairs)
    # An accepted pair comes before one that the model is merely certain of.
    pairs["rank"] = ranks(pairs["left"], pairs["probability"] + np.where(label < 0, 0, 2 * label - 1)) + 1
    pairs["probability"] = pairs["probability"].round(6)
    labelled = np.isin(pair_keys(pairs), pair_keys(task.labelled))
    listed = np.flatnonzero((pairs["rank"] <= task.settings.top) | pairs["match"] | (pairs["ask"] > 0) | labelled)
    return select(pairs, listed[np.lexsort((pairs["rank"][listed], pairs["left"][listed]))])
