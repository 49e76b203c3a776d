"""Any method, measured on records that it has learned nothing from."""

from collections.abc import Collection, Set
from dataclasses import replace

from linkage_core import pipeline
from linkage_core.api import ranking_stages
from linkage_core.embeddings.fields import values_of
from linkage_core.embeddings.mapping import title_key
from linkage_core.errors import InputError, gettext_noop
from linkage_core.evaluation.ranking import DEPTHS, Pair, Scores, evaluate
from linkage_core.links import links
from linkage_core.tables.table import Role
from linkage_core.task import Task


def unseen_records(task: Task) -> set[str]:
    """The left records that no label names and whose titles did not refine the mapping."""
    seen = {id_ for pair in task.labels for id_ in pair[: 1 + task.deduplicates]} | set(task.no_partner)
    if task.embeddings is not None and (refined := set(task.embeddings["titles"].tolist())):
        titles = zip(task.left.ids, values_of(task.left, Role.TITLE), strict=True)
        seen |= {id_ for id_, title in titles if title_key(title) in refined}
    return set(task.left.ids) - seen


def with_method(task: Task, method: str) -> Task:
    return replace(task, settings=replace(task.settings, method=method, top=max(task.settings.top, *DEPTHS)))


def score(task: Task, results: pipeline.Results, truth: Collection[Pair], judged: Set[str] | None = None) -> Scores:
    """`judged` are the left records whose partners `truth` knows; by default all."""
    records = unseen_records(task) if judged is None else unseen_records(task) & judged
    if truth and not any(id_ in records for pair in truth for id_ in pair[: 1 + task.deduplicates]):
        raise InputError(gettext_noop("Every true pair was used as a label or to refine the mapping: none is left."))
    return evaluate(links(task, results), truth, deduplicates=task.deduplicates, judged=records)


def measure(task: Task, truth: Collection[Pair]) -> Scores:
    return score(task, pipeline.run(ranking_stages(task)), truth)
