from itertools import count

from django.utils.translation import gettext_lazy as _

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
    stage_titles = {"train": _("Learning from the alignments"), "save": _("Saving")}
    product = TrainedModel

    def stages(self) -> list[Stage]:
        return [Stage("train", self._train), Stage("save", self._save, writes=True)]

    def _train(self, _: int) -> Arrays:
        crosses = self.job.arguments["crosses_languages"]
        if crosses:
            from linkage_core.across.training import train_crf
        else:
            from linkage_core.within.training import train_crf

        annotated = [row.annotated for row in training_alignments(crosses)]
        progress = (done / (done + USUAL_ITERATIONS) for done in count(1))
        return as_output(train_crf(annotated, lambda: self.report(next(progress))).to_json())

    def _save(self, _: int) -> None:
        [crf] = values_of(stage_output(self.job, "train"))
        self.create(crf=crf, crosses_languages=self.job.arguments["crosses_languages"])
        self.log(gettext_noop("Alignments learned from: %(count)s."), count=crf["trained_on"]["pairs"])
