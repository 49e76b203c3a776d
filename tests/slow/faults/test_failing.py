"""Jobs that must not finish, and what they leave behind."""

import os
import signal

import pytest

from tests.linkserver.serving import eventually
from tests.slow.faults.catalogues import long_titles
from tests.slow.faults.workload import COMPUTING, LEFT, PUBLISHING

pytestmark = pytest.mark.usefixtures("work", "reviewers")


def rerun(rig, linkage):
    return rig.api.post("jobs/", kind="align", linkage=linkage).json()["id"]


def test_an_input_that_kills_its_worker_fails_after_three_attempts_and_leaves_the_previous_run(rig, work):
    """The test does what the kernel does to a process that takes too much memory."""
    linkage = rig.api.link(**work.datasets)
    before = rig.api.links(linkage)
    with rig.holding({"align": "publish"}):
        job = rerun(rig, linkage)
        for attempt in (1, 2, 3):
            chunk = rig.held(job, attempt)
            assert rig.api.wait(rig.api.upload(LEFT)["job"])["status"] == "succeeded"
            os.kill(rig.child_on(job), signal.SIGKILL)
        ended = rig.api.wait(job)
    assert ended["status"] == "failed"
    assert "interrupted 3 times" in ended["error"]
    assert rig.log("worker").count(f"job {job}: publish, chunk 0") == 3
    assert rig.attempts([chunk]) == [4]  # the last claim only gives up
    assert rig.api.links(linkage) == before
    assert rig.outcome(linkage) == rig.outcome(rig.api.link(**work.datasets))


def test_lost_connections_and_orderly_stops_do_not_count_against_a_job(rig, work):
    def disconnect():
        rig.sql("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")

    def excused():
        return {row[0].bit_count() for row in rig.sql("SELECT excused FROM jobs_chunk WHERE id = ANY(%s)", chunks)}

    worker = rig.pid("celery")
    with rig.holding(PUBLISHING):
        chunks = work.start_and_hold()
        for attempt in (2, 3, 4):
            disconnect()
            for job in work.jobs:
                rig.held(job, attempt)
        os.kill(worker, signal.SIGTERM)  # as a container is stopped: asked first, and then killed
        eventually(lambda: excused() == {4})
        os.killpg(worker, signal.SIGKILL)
        for job in work.jobs:
            rig.held(job, 5)
        os.kill(rig.pid("celery"), signal.SIGQUIT)  # as `linkserver serve` stops it
        eventually(lambda: excused() == {5})
    work.check()


def test_cancelling_frees_the_workers_and_leaves_nothing(rig, work):
    with rig.holding(COMPUTING):
        work.start_and_hold()
        for job in work.jobs:
            assert rig.api.post(f"jobs/{job}/cancel/").json()["status"] == "cancelled"
        eventually(lambda: not rig.sql("SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"))
    assert not rig.sql("SELECT 1 FROM datasets_record WHERE dataset_id = %s", work.dataset["id"])
    assert not rig.sql("SELECT 1 FROM jobs_chunk WHERE job_id = ANY(%s) AND output_id IS NOT NULL", work.jobs)
    assert rig.outcome(work.linkage["id"]) == []


def test_cancelling_stops_work_that_never_asks_whether_to_stop(rig, work):
    """Comparing this many long titles is one chunk of many seconds, all of it in compiled code."""
    dataset = rig.api.upload(long_titles())["id"]
    job = rig.api.post("linkages/", left=dataset).json()["job"]
    busy = rig.computing(job, "align")
    assert rig.api.post(f"jobs/{job}/cancel/").json()["status"] == "cancelled"
    eventually(lambda: f"job {job}: leaving this process" in rig.log("worker"))
    eventually(lambda: busy not in rig.descendants())
    assert rig.api.wait(rig.api.upload(LEFT)["job"])["status"] == "succeeded"


def test_an_outside_database_that_reports_a_full_disk(rig, work):
    """Our own disk is filled in test_full_disk. Another host's shows only as this error, which needs no root."""
    rig.sql(
        """
        CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
        CREATE TRIGGER no_room AFTER INSERT ON datasets_record EXECUTE FUNCTION no_room();
        CREATE TRIGGER no_room AFTER INSERT ON training_trainedmodel EXECUTE FUNCTION no_room();
        """
    )
    try:
        work.start()
        for job in map(rig.api.wait, work.jobs[:2]):
            assert job["status"] == "failed"
            assert "disk is full" in job["error"]
    finally:
        rig.sql("DROP FUNCTION no_room CASCADE")
    work.start()
    work.check()
