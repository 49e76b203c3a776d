"""Faults, against the real worker."""

import os
import signal
from datetime import timedelta

from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from linkserver.celery import app
from linkserver.datasets.models import Dataset, Record
from linkserver.datasets.services import import_dataset
from linkserver.jobs.attempt import MAX_ATTEMPTS
from linkserver.jobs.dispatch import TASK
from linkserver.jobs.locks import lock_holders
from linkserver.jobs.models import Chunk, Job
from linkserver.jobs.reaper import LOST_AFTER, reap
from linkserver.jobs.services import cancel_job
from linkserver.linking.models import Score
from tests.linkserver.holding import held
from tests.linkserver.serving import LEFT, RIGHT, eventually


def chunk_under_way(job, stage):
    chunks = Chunk.objects.filter(job=job, finished_at=None)
    return eventually(
        lambda: next(
            (c for c in chunks.filter(pk__in=lock_holders()) if c.job.stages[c.stage] == stage and c.attempt), None
        )
    )


def records_of(dataset):
    return Record.objects.filter(dataset=dataset["id"]).count()


def test_work_is_taken_up_after_its_worker_is_killed(server, api):
    with held("datasets_record"):
        dataset = api.upload(LEFT)
        chunk = chunk_under_way(dataset["job"], "read")
        processes = server.descendants()
        worker = next(pid for pid, (parent, args) in processes.items() if "celery" in args and parent not in processes)
        os.killpg(worker, signal.SIGKILL)
    assert api.wait(dataset["job"])["status"] == "succeeded"
    assert records_of(dataset) == 5
    chunk.refresh_from_db()
    assert chunk.attempt == 2


def test_a_frozen_workers_chunk_goes_to_another(api):
    with held("datasets_record"):
        dataset = api.upload(LEFT)
        chunk = chunk_under_way(dataset["job"], "read")
        reap(frozen_after=timedelta(0))
        eventually(lambda: Chunk.objects.get(pk=chunk.pk).attempt == 2)
    assert api.wait(dataset["job"])["status"] == "succeeded"
    assert records_of(dataset) == 5


def test_work_that_is_always_interrupted_fails_in_the_end(api):
    with held("datasets_record"):
        dataset = api.upload(LEFT)
        chunk = chunk_under_way(dataset["job"], "read")
        Chunk.objects.filter(pk=chunk.pk).update(attempt=MAX_ATTEMPTS)
    job = api.wait(dataset["job"])
    assert (job["status"], records_of(dataset)) == ("failed", 0)
    assert "interrupted 3 times" in job["error"]


def test_a_message_delivered_again_changes_nothing(api):
    with held("datasets_record"):
        dataset = api.upload(LEFT)
        chunk = chunk_under_way(dataset["job"], "read")
        app.send_task(TASK, [chunk.pk])
    api.wait(dataset["job"])
    app.send_task(TASK, [chunk.pk])
    api.wait(api.upload(RIGHT)["job"])
    assert (records_of(dataset), Chunk.objects.get(pk=chunk.pk).attempt) == (5, 1)


def test_a_message_that_the_broker_lost_is_sent_again(api, admin):
    with transaction.atomic():
        dataset = import_dataset(admin, "prints", ContentFile(LEFT.encode()))
        dataset.job.chunks.update(sent_at=timezone.now() - LOST_AFTER)  # as if it had been sent long ago
    assert api.wait(dataset.job_id)["status"] == "succeeded"


def test_a_run_is_unseen_until_whole_and_leaves_nothing_when_cancelled(api, admin):
    left, right = api.upload(LEFT), api.upload(RIGHT)
    with held("linking_nocandidate"):
        linkage = api.post("linkages/", left=left["id"], right=right["id"]).json()
        chunk = chunk_under_way(linkage["job"], "publish")
        scores = Score.objects.filter(run__linkage=linkage["id"])
        assert scores.exists()
        assert api.links(linkage["id"]) == {}
        assert 0.5 < api.get(f"jobs/{linkage['job']}/").json()["progress"] < 1
        cancel_job(admin, chunk.job)
    eventually(lambda: chunk.pk not in lock_holders())
    assert api.wait(linkage["job"])["status"] == "cancelled"
    assert api.get(f"linkages/{linkage['id']}/").json()["run"] is None
    assert not scores.exists()


def test_a_decision_made_during_a_run_is_not_missed(api):
    left, right = api.upload(LEFT), api.upload(RIGHT)
    with held("linking_nocandidate"):
        linkage = api.post("linkages/", left=left["id"], right=right["id"]).json()
        chunk_under_way(linkage["job"], "publish")
        assert api.decide(linkage["id"], "a5", "b6", "accept").status_code == 201
    api.wait(linkage["job"])
    assert api.links(linkage["id"])["a5", "b6"]["status"] == "accepted"
    assert Job.objects.filter(kind="refit", arguments__linkage=linkage["id"]).count() == 1


def test_a_linkage_waits_for_its_imports_and_fails_with_them(api, admin):
    with held("datasets_record"):
        dataset = api.upload(LEFT)
        linkage = api.post("linkages/", left=dataset["id"]).json()
        chunk = chunk_under_way(dataset["job"], "read")
        assert api.get(f"jobs/{linkage['job']}/").json()["status"] == "queued"
        Chunk.objects.filter(pk=chunk.pk).update(attempt=MAX_ATTEMPTS)
    job = api.wait(linkage["job"])
    assert (job["status"], job["error"]) == ("failed", api.wait(dataset["job"])["error"])
    assert not Dataset.objects.filter(pk=dataset["id"]).exists()
