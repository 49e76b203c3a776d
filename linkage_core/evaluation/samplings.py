"""The CRF paper's protocol under each of its samplings, as JSON values that can be printed or stored."""

from collections.abc import Iterable, Mapping
from typing import Any

from linkage_core.evaluation.ranking import Pair
from linkage_core.task import Task

SAMPLINGS = ("similarity", "random")

Curves = dict[str, dict[str, Any]]  # the fields of a `Curve`, for each way of scoring


def curves_of(task: Task, truth: Iterable[Pair], sampling: str) -> Curves:
    from linkage_core.evaluation.protocol import max_f

    return {name: curve._asdict() for name, curve in max_f(task, truth, sampling).items()}


def plot_all(found: Mapping[str, Curves]) -> bytes:
    """One SVG picture with the curves of every sampling."""
    from linkage_core.evaluation.protocol import Curve, plot

    return plot({f"{name}, {sampling}": Curve(**own) for sampling in found for name, own in found[sampling].items()})
