"""Each method or sampling is a chunk, so that workers share them out. No method is shown the answers."""

from abc import abstractmethod
from functools import cached_property
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from linkage_core import pipeline
from linkage_core.api import ranking_stages
from linkage_core.arrays import Arrays
from linkage_core.errors import InputError, gettext_noop
from linkage_core.evaluation.ranking import Pair, Scores
from linkage_core.evaluation.samplings import curves_of, plot_all
from linkage_core.tables.labels import read_labels
from linkage_core.task import Task
from linkserver.blobs.storage import read
from linkserver.decisions.selectors import labels
from linkserver.evaluation.models import Evaluation, Measure
from linkserver.jobs.kinds import Stage, register
from linkserver.jobs.outputs import stage_output
from linkserver.jobs.products import Producing, as_output, values_of
from linkserver.linking.inputs import knowledge, task_from
from linkserver.linking.models import Linkage


class Evaluating(Producing):
    product = Evaluation
    measure: Measure
    stage_titles = {"read": _("Reading the true pairs"), "measure": _("Measuring"), "save": _("Drawing the chart")}

    @abstractmethod
    def result(self, variant: str, task: Task, truth: set[Pair]) -> Any:
        """As JSON values."""

    @abstractmethod
    def chart(self, results: dict[str, Any]) -> bytes: ...

    def stages(self) -> list[Stage]:
        return [
            Stage("read", self._read),
            Stage("measure", self._measure, len(self.job.arguments["variants"])),
            Stage("save", self._save, writes=True),
        ]

    def form_url(self) -> str:
        return reverse("linkage-evaluations", args=[self.job.arguments["linkage"]])

    @cached_property
    def linkage(self) -> Linkage:
        return self.input(Linkage, self.job.arguments["linkage"])

    @cached_property
    def inputs(self) -> dict[str, Any]:
        """What `_read` wrote down, so that every chunk works from the same."""
        return values_of(stage_output(self.job, "read"))[0]

    def _read(self, _: int) -> Arrays:
        settings, known = self.linkage.settings, knowledge(self.linkage)
        if upload := self.upload("truth"):
            task = task_from(self.linkage, settings, known)
            truth = [pair for pair, label in read_labels(read(upload), task.left, task.right).items() if label]
            judged = None
        else:
            decided = labels(self.linkage.left, self.linkage.other)
            truth = [(left, right) for left, right, label in decided["pairs"] if label]
            sides = 1 if self.linkage.right else 2
            judged = [*(id_ for pair in truth for id_ in pair[:sides]), *decided["no_partner"]]
        if not truth:
            raise InputError(gettext_noop("There are no true pairs to compare the links with."))
        return as_output({"settings": settings, "known": known, "truth": truth, "judged": judged})

    def _measure(self, chunk: int) -> Arrays:
        """One method that cannot run does not spoil the others' results."""
        variant = self.job.arguments["variants"][chunk]
        task = task_from(self.linkage, self.inputs["settings"], self.inputs["known"])
        try:
            found = {"result": self.result(variant, task, set(map(tuple, self.inputs["truth"])))}
        except InputError as error:
            found = {"problem": error.template, "values": error.values}
        return as_output({"name": variant, **found})

    def _save(self, _: int) -> None:
        rows = values_of(stage_output(self.job, "measure"))
        results = {row["name"]: row["result"] for row in rows if "result" in row}
        if not results:
            raise InputError(rows[0]["problem"], **rows[0]["values"])
        chart, truth = self.chart(results).decode(), self.job.arguments["truth"]
        self.create(linkage=self.linkage, measure=self.measure, truth=truth, results=rows, chart=chart)


@register
class EvaluateRanking(Evaluating):
    name = "evaluate-ranking"
    title = _("Evaluation")
    measure = Measure.RANKING

    def result(self, variant: str, task: Task, truth: set[Pair]) -> Any:
        from linkage_core.evaluation.methods import score, with_method

        task = with_method(task, variant)
        stages = ranking_stages(task)
        results: pipeline.Results = {}
        for done, stage in enumerate(stages):
            self.report(done / len(stages))
            results = pipeline.run([stage], results)
        judged = self.inputs["judged"]
        return score(task, results, truth, None if judged is None else set(judged))._asdict()

    def chart(self, results: dict[str, Any]) -> bytes:
        from linkage_core.evaluation.chart import chart

        return chart({method: Scores(**scores) for method, scores in results.items()})


@register
class EvaluateMaxF(Evaluating):
    name = "evaluate-max-f"
    title = _("Evaluation")
    measure = Measure.MAX_F

    def result(self, variant: str, task: Task, truth: set[Pair]) -> Any:
        return curves_of(task, truth, variant)

    def chart(self, results: dict[str, Any]) -> bytes:
        return plot_all(results)
