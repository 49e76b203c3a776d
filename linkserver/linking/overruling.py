"""Decisions that settle a pair, and that no model learns from."""

from dataclasses import replace
from typing import Any

import numpy as np

from linkage_core.arrays import Arrays, select
from linkage_core.resolution.candidates import marked, pair_keys, with_unscored
from linkage_core.task import Task
from linkserver.decisions.selectors import Labels


def decide_despite(task: Task, scored: Arrays, decided: Labels) -> Arrays:
    """As `decide`, but a batch's verdicts hold; and a related pair, or one whose candidate has no partner,
    joins no cluster and keeps no other pair from a one-to-one match."""
    from linkage_core.resolution.decide import decide  # the web process imports this module, and needs no Numba

    unlearned: dict[Any, bool] = dict.fromkeys(map(tuple, decided["related"]), False)  # JSON has made them lists
    unlearned |= {(left, right): same for left, right, same in decided["unseen"]}
    task = replace(task, labels=unlearned | dict(task.labels))
    # One that was not retrieved must be there too, to join its two clusters or keep them apart.
    pairs = with_unscored(scored, task.labelled)
    pairs = select(pairs, np.argsort(pair_keys(pairs), kind="stable"))
    alone = marked(task.other, decided["right_no_partner"])
    label = np.where((pairs["label"] < 0) & alone[pairs["right"]], np.int8(0), pairs["label"])
    label[np.searchsorted(pair_keys(pairs), pair_keys(task.labelled))] = task.labelled["label"]
    return decide(task, pairs | {"label": label})
