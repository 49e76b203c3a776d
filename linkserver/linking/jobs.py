from datetime import timedelta
from functools import cached_property, partial

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from linkage_core import pipeline
from linkage_core.arrays import Arrays
from linkage_core.errors import InputError, gettext_noop
from linkage_core.links import without_candidates
from linkserver.datasets.stored_tables import stored_table
from linkserver.jobs.kinds import JobKind, Retry, Stage, register
from linkserver.jobs.models import Status
from linkserver.jobs.outputs import discard_outputs
from linkserver.jobs.pruning import pruner
from linkserver.linking import storing
from linkserver.linking.counts import prepare_for_reading
from linkserver.linking.execution import Execution, execution_of
from linkserver.linking.inputs import snapshot
from linkserver.linking.models import Linkage, Run
from linkserver.linking.reuse import take_over
from linkserver.linking.scores import store_scores

pruner(storing.delete_old_runs)


@register
class RunLinkage(JobKind):
    """Whatever stages the pipeline has, and then storing and publishing what they found."""

    name = "run"
    title = _("Linking")
    reuses_alignments = True
    stage_titles = {
        "analyse": _("Reading the records’ words"),
        "retrieve": _("Finding candidates"),
        "align": _("Comparing candidates"),
        "amend": _("Comparing the records that changed"),
        "learn": _("Learning the collections’ vocabulary"),
        "realign": _("Comparing again with what was learned"),
        "resolve": _("Weighing the candidates"),
        "decide": _("Ranking the candidates"),
        "store": _("Saving the links"),
        "publish": _("Saving the links"),
    }

    def prepare(self) -> None:
        run = Run.objects.filter(job=self.job).first()
        if run is None:  # a failed import took its dataset away, and the linkage with it
            failed = self.job.waits_for.exclude(status=Status.SUCCEEDED).first()
            if failed and failed.error_template:
                raise InputError(failed.error_template, **failed.error_values)
            raise InputError(gettext_noop("The import of one of the datasets was cancelled."))
        # With the lock, each decision is either in the snapshot or sees that it needs another run.
        run.linkage = Linkage.objects.select_for_update(no_key=True).get(pk=run.linkage_id)
        snapshot(run)
        run.features_job = self.job
        if self.reuses_alignments:
            take_over(run, run.linkage.run)
        run.started_at = timezone.now()
        run.save()

    def stages(self) -> list[Stage]:
        execution = self._execution
        return [
            *(Stage(stage.name, partial(self._compute, stage), stage.chunks) for stage in execution.stages_to_run),
            Stage("store", self._store, len(execution.chunks), writes=True),
            Stage("publish", self._publish, writes=True),
        ]

    def clean_up(self) -> None:
        if self.job.status == Status.SUCCEEDED:
            discard_outputs(self.job, keep=[*self._execution.reusable, "amend"])
            execution_of.cache_clear()
        else:
            discard_outputs(self.job)
            for run in Run.objects.filter(job=self.job):
                run.scores.all().delete()
        Run.objects.filter(job=self.job).update(knowledge=None)

    def url(self) -> str | None:
        linkage = Linkage.objects.filter(pk=self.job.arguments["linkage"]).first()
        return linkage.get_absolute_url() if linkage else None

    def retry(self) -> Retry | None:
        from linkserver.linking.services import run_again  # which imports this module

        linkage = Linkage.objects.filter(pk=self.job.arguments["linkage"]).first()
        return Retry("linking.change_linkage", lambda user: run_again(user, linkage, type(self))) if linkage else None

    @cached_property
    def _execution(self) -> Execution:
        return execution_of(*Run.objects.values_list("pk", "started_at").get(job=self.job))

    def _compute(self, stage: pipeline.Stage, chunk: int) -> Arrays:
        return stage.run(self._execution.at(stage.name), chunk)

    def _store(self, chunk: int) -> None:
        store_scores(self._execution.at("store"), chunk)

    def _publish(self, _: int) -> None:
        execution = self._execution.at("publish")
        storing.store_without_candidates(execution.run, without_candidates(execution.task, execution))
        listed, keys = execution["decide"], stored_table(execution.run.linkage.left).keys
        prepare_for_reading(execution.run, keys[listed["left"]], listed["probability"])
        storing.store_findings(execution)
        storing.publish(execution.run)
        self.log(
            gettext_noop("Candidates listed: %(candidates)s. Likely matches among them: %(matches)s."),
            candidates=len(execution["decide"]["match"]),
            matches=int(execution["decide"]["match"].sum()),
        )


@register
class Refit(RunLinkage):
    """A run that decisions started."""

    name = "refit"
    title = _("Learning from decisions")
    kept_for = timedelta(hours=1)  # a day of reviewing leaves hundreds


@register
class Align(RunLinkage):
    name = "align"
    title = _("Pairwise alignment")
    reuses_alignments = False


@register
class Resolve(RunLinkage):
    name = "resolve"
    title = _("SVM resolution")
