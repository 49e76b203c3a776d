"""What a run takes over from the visible one: all that needs no labels, or that amended for a few changed records."""

from linkage_core.arrays import places_among
from linkserver.jobs.outputs import discard_outputs, stage_output
from linkserver.linking.inputs import digests, task_of
from linkserver.linking.models import Run


def take_over(run: Run, last: Run | None) -> None:
    """After its snapshot. The run's features are its own job's unless this finds others."""
    if last is None or last.features_job is None or last.fingerprint != run.fingerprint:
        return
    if last.version == run.version:
        run.features_job, run.amended = last.features_job, last.amended
    elif run.linkage.left.language == run.linkage.other.language:
        from linkage_core.methods.amending import can_amend  # the web process needs no Numba

        terms = stage_output(last.features_job, "analyse")
        if can_amend(task_of(run), terms, places_among(terms["digests"], digests(run.linkage))):
            run.features_job, run.amended = last.features_job, True


def release(last: Run, successor: Run | None = None) -> None:
    """Delete the outputs that were kept for a run which is no longer the visible one."""
    if last.amended:
        discard_outputs(last.job)
    if last.features_job and not (successor and successor.features_job_id == last.features_job_id):
        discard_outputs(last.features_job)
