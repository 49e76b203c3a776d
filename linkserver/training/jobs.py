from collections.abc import Callable
from functools import cached_property
from itertools import count
from typing import Any

from django.utils.translation import gettext_lazy as _

from linkage_core.alignment.annotated import Annotated
from linkage_core.arrays import Arrays
from linkage_core.errors import gettext_noop
from linkserver.jobs.kinds import Stage, register
from linkserver.jobs.outputs import stage_output
from linkserver.jobs.products import Producing, as_output, values_of
from linkserver.training.models import TrainedModel
from linkserver.training.selectors import training_alignments

USUAL_ITERATIONS = 50  # L-BFGS does not know how many it will take; the bar is half full after these


@register
class TrainCrf(Producing):
    name = "train-crf"
    title = _("CRF training")
    stage_titles = {
        "read": _("Preparing"),
        "train": _("Learning from the alignments"),
        "test": _("Comparing the new model with the current one"),
        "save": _("Saving"),
    }
    product = TrainedModel

    def stages(self) -> list[Stage]:
        from linkage_core.evaluation.held_out import FOLDS

        return [
            Stage("read", self._read),
            Stage("train", self._train),
            Stage("test", self._test, FOLDS),
            Stage("save", self._save, writes=True),
        ]

    @cached_property
    def inputs(self) -> dict[str, Any]:
        """What `_read` wrote down, so that every chunk works from the same."""
        return values_of(stage_output(self.job, "read"))[0]

    @property
    def annotated(self) -> list[Annotated]:
        return list(map(Annotated.from_json, self.inputs["alignments"]))

    def _read(self, _: int) -> Arrays:
        rows, key = training_alignments(self.job.arguments["crosses_languages"]), self.job.arguments["current"]
        model = self.input(TrainedModel, key) if key else None
        current = model and {"name": model.name, "crf": model.crf, "learned_from": model.learned_from}
        return as_output({"alignments": [row.content for row in rows], "current": current})

    def _train(self, _: int) -> Arrays:
        from linkage_core.evaluation.held_out import trainer

        training = trainer(self.job.arguments["crosses_languages"])
        return as_output(training.train_crf(self.annotated, self._on_iteration()).to_json())

    def _test(self, fold: int) -> Arrays:
        from linkage_core.alignment.model import Crf
        from linkage_core.evaluation.held_out import mark_fold

        current = self.inputs["current"]
        crf, learned = (Crf.from_json(current["crf"]), current["learned_from"] or []) if current else (None, [])
        return {"marks": mark_fold(self.annotated, fold, crf, learned, self._on_iteration())}

    def _save(self, _: int) -> None:
        from linkage_core.evaluation.held_out import compare

        [crf], current = values_of(stage_output(self.job, "train")), self.inputs["current"]
        against = {"against": current and current["name"], "fair": not current or current["learned_from"] is not None}
        self.create(
            crf=crf,
            crosses_languages=self.job.arguments["crosses_languages"],
            learned_from=[one.key for one in self.annotated],
            comparison=compare(stage_output(self.job, "test")["marks"])._asdict() | against,
        )
        self.log(gettext_noop("Alignments learned from: %(count)s."), count=crf["trained_on"]["pairs"])

    def _on_iteration(self) -> Callable[[], None]:
        progress = (done / (done + USUAL_ITERATIONS) for done in count(1))
        return lambda: self.report(next(progress))
