"""How far a job has come, in the terms that its page shows."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Max
from django.utils import timezone

from linkserver.jobs.kinds import kind_of
from linkserver.jobs.models import Job, Status

SECONDS_BEFORE_AN_ESTIMATE = 5


class Step(NamedTuple):
    title: str
    done_at: datetime | None
    is_current: bool


def steps(job: Job) -> list[Step]:
    """Stages with one title are one step."""
    kind, ends = kind_of(job), dict(job.chunks.values_list("stage").annotate(Max("finished_at")))
    done = len(job.stages) if job.status == Status.SUCCEEDED else job.stage
    current = kind.stage_title(job.stages[job.stage]) if job.status == Status.RUNNING else None
    last_stages = {kind.stage_title(name): stage for stage, name in enumerate(job.stages)}
    return [
        Step(title, ends.get(stage) if stage < done else None, title == current) for title, stage in last_stages.items()
    ]


def minutes_left(job: Job) -> int | None:
    """From its pace since it was prepared. None until there is a pace to go by."""
    prepared = job.chunks.filter(stage=0).values_list("finished_at", flat=True).first()
    if job.status != Status.RUNNING or prepared is None:
        return None
    seconds, gained = (timezone.now() - prepared).total_seconds(), job.progress - 1 / len(job.stages)
    if seconds < SECONDS_BEFORE_AN_ESTIMATE or gained < 0.01:
        return None
    return round(seconds * (1 - job.progress) / gained / 60)
