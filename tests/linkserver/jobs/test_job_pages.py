from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from linkserver.evaluation.services import evaluate
from linkserver.jobs.models import Job, Status
from linkserver.jobs.progress import minutes_left, steps
from linkserver.jobs.retrying import may_retry, retry_job
from linkserver.jobs.services import cancel_job
from linkserver.linking.models import Linkage
from linkserver.linking.services import run_again
from linkserver.reimports.models import Reimport
from linkserver.reimports.services import apply_export
from linkserver.web.errors import Conflict
from tests.linkserver.serving import LEFT, file


def test_cancelled_work_is_tried_again_by_those_who_may_start_it(api, admin, colleague, linked):
    linkage, reviewer = Linkage.objects.get(pk=linked), colleague("reviewer")
    api.decide(linked, "0033", "b1", "accept")
    compared = api.wait(api.send("reimports/", LEFT + "a6,Rain,,\n", dataset=linkage.left_id).json()["job"])
    for start in (
        lambda: run_again(admin, linkage),
        lambda: evaluate(admin, linkage, "ranking", ["auto"], None),
        lambda: apply_export(admin, Reimport.objects.get(job=compared["id"])).job,
    ):
        with transaction.atomic():
            cancel_job(admin, job := start())
        assert not may_retry(reviewer, job)
        with pytest.raises(PermissionDenied):
            retry_job(reviewer, job)
        again = retry_job(admin, job)
        assert (again.kind, api.wait(again.pk)["status"]) == (job.kind, "succeeded")

    with transaction.atomic():
        cancel_job(admin, job := evaluate(admin, linkage, "ranking", ["auto"], file("truth.csv", "0033,b1")))
    with pytest.raises(Conflict):  # its file is gone
        retry_job(admin, job)


def test_the_time_left_follows_the_pace_so_far(linked):
    with transaction.atomic():
        job = Job.objects.create(
            kind="run", stages=["prepare", "align", "store", "publish"], stage=2, progress=0.5, status=Status.RUNNING
        )
        prepared = job.chunks.create(stage=0, number=0, finished_at=timezone.now() - timedelta(minutes=10))
        assert minutes_left(job) == 20
        assert steps(job) == [
            ("Preparing", prepared.finished_at, False),
            ("Comparing candidates", None, False),
            ("Saving the links", None, True),
        ]
        transaction.set_rollback(True)
