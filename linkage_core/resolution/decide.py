"""From scored pairs to the list that users see. Labels outrank every model."""

import numpy as np

from linkage_core.arrays import Arrays, expand, select
from linkage_core.ranks import ranks
from linkage_core.resolution.candidates import is_among, pair_keys, with_unscored
from linkage_core.resolution.clusters import cluster
from linkage_core.resolution.queue import ask_order
from linkage_core.task import Task

SURE = 3.0  # log-odds at which the review queue takes duplicates for granted


def decide(task: Task, scored: Arrays) -> Arrays:
    """`left`, `right`, `rank`, `probability`, `match` and `ask` of each listed pair, by left record and rank."""
    pairs, groups = dict(scored), None
    if task.settings.one_to_one:
        pairs["match"] = _one_each(task, scored)
    elif task.deduplicates:
        pairs, groups = _in_clusters(task, scored)
    label = pairs["label"]
    pairs["probability"] = np.where(label < 0, pairs["probability"], label).astype(np.float64)
    pairs["match"] = np.where(label < 0, pairs["match"], label == 1)
    pairs["ask"] = ask_order(pairs, groups)
    # An accepted pair comes before one that the model is merely certain of.
    pairs["rank"] = ranks(pairs["left"], pairs["probability"] + np.where(label < 0, 0, 2 * label - 1)) + 1
    pairs["probability"] = pairs["probability"].round(6)
    labelled = is_among(pairs, pair_keys(task.labelled))
    listed = np.flatnonzero((pairs["rank"] <= task.settings.top) | pairs["match"] | (pairs["ask"] > 0) | labelled)
    return select(pairs, listed[np.argsort(pair_keys({"left": pairs["left"], "right": pairs["rank"]})[listed])])


def _one_each(task: Task, scored: Arrays) -> np.ndarray:
    """The matches that are left when each record keeps its accepted partners, or else its most probable free one."""
    label, match = scored["label"], np.zeros(len(scored["label"]), bool)
    claims = np.flatnonzero((scored["match"] & (label < 0)) | (label == 1))
    claims = claims[np.lexsort((-scored["probability"][claims], -label[claims]))]
    right = scored["right"] + (0 if task.deduplicates else len(task.left))
    taken: set[int] = set()
    for at, *ends in zip(claims.tolist(), scored["left"][claims].tolist(), right[claims].tolist(), strict=True):
        if label[at] == 1 or taken.isdisjoint(ends):
            match[at] = True
            taken.update(ends)
    return match


def _in_clusters(task: Task, scored: Arrays) -> tuple[Arrays, np.ndarray]:
    """The pairs with every pair inside a cluster added, matching where they share one; and each record's sure group."""
    left, right, probability = scored["left"], scored["right"], scored["probability"].clip(1e-4, 1 - 1e-4)
    log_odds = np.log(probability / (1 - probability))
    log_odds = np.where(scored["match"], np.maximum(log_odds, 0.01), np.minimum(log_odds, 0))
    tree = cluster(len(task.left), left, right, log_odds, scored["label"])
    named = tree.clusters()

    members = np.argsort(named, kind="stable").astype(np.int32)
    first, second = expand(np.arange(1, len(named) + 1), np.searchsorted(named[members], named[members], "right"))
    pairs = with_unscored(scored, {"left": members[first], "right": members[second]})

    # A pair that its cluster overrules takes the cluster's probability, so that `match` and `probability` agree.
    match = named[pairs["left"]] == named[pairs["right"]]
    taken_in = match & ~pairs["match"]
    heights = tree.joined(pairs["left"][taken_in], pairs["right"][taken_in])
    pairs["probability"][taken_in] = 1 / (1 + np.exp(-heights.clip(max=SURE)))
    pairs["probability"][pairs["match"] & ~match] = 0.45
    return pairs | {"match": match}, tree.clusters(above=SURE)
