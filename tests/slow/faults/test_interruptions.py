"""Each fault hits an import, a training job and a run in mid-work, while eight clients decide."""

import os
import signal
import subprocess
import sys
import time

import pytest
from celery import Celery
from redis import Redis

from tests.linkserver.serving import eventually
from tests.slow.faults.rig import FROZEN_SECONDS
from tests.slow.faults.workload import COMPUTING, PUBLISHING, STORING

pytestmark = pytest.mark.usefixtures("work", "reviewers")

STOPPED = ("the database broke off", "leaving this process", "stopped")


def broker_of(rig):
    return Redis(unix_socket_path=str(rig.folders.broker_socket))


def test_killed_children(rig, work, reviewers):
    with rig.holding(STORING):
        chunks = work.start_and_hold()
        for job in work.jobs:
            os.kill(rig.child_on(job), signal.SIGKILL)
    work.check()
    assert (rig.attempts(chunks), reviewers.refusals) == ([2, 2, 2], [])


def test_a_killed_worker(rig, work, reviewers):
    with rig.holding(COMPUTING):
        chunks = work.start_and_hold()
        os.killpg(rig.pid("celery"), signal.SIGKILL)
    work.check()
    assert (rig.attempts(chunks), reviewers.refusals) == ([2, 2, 2], [])


def test_a_killed_supervisor(rig, work):
    with rig.holding(PUBLISHING):
        chunks = work.start_and_hold()
        before = ",".join(map(str, rig.descendants()))
        # Stopped, these cannot follow their parent: they keep the port, the chunks and the broker's socket.
        for name in ("gunicorn", "celery", "valkey"):
            os.killpg(rig.pid(name), signal.SIGSTOP)
        rig.process.kill()
        rig.process.communicate()
        rig.__enter__()
    states = subprocess.run(["ps", "-o", "stat=", "-p", before], capture_output=True, text=True).stdout.split()
    assert all(state.startswith("Z") for state in states)
    work.check()
    assert rig.attempts(chunks) == [2, 2, 2]
    assert rig.sql("SELECT DISTINCT excused FROM jobs_chunk WHERE id = ANY(%s)", chunks) == [(1 << 1,)]


def test_frozen_children(rig, work, reviewers):
    with rig.holding(PUBLISHING):
        chunks = work.start_and_hold()
        frozen = {rig.child_on(job) for job in work.jobs}
        for pid in frozen:
            os.kill(pid, signal.SIGSTOP)
    work.check()
    eventually(lambda: not frozen & rig.descendants().keys())
    assert (rig.attempts(chunks), reviewers.refusals) == ([2, 2, 2], [])


def test_a_frozen_worker(rig, work):
    with rig.holding(STORING):
        chunks = work.start_and_hold()
        with rig.supervisor_asleep():
            os.killpg(rig.pid("celery"), signal.SIGSTOP)
            eventually(lambda: rig.down() == {"worker"})
    work.check()
    assert rig.attempts(chunks) == [2, 2, 2]


def test_a_frozen_worker_that_wakes_after_another_has_done_its_work(rig, work):
    command = [sys.executable, "-m", "celery", "--app=linkserver.celery", "worker", "--concurrency=1"]
    first = rig.pid("celery")
    with rig.supervisor_asleep():  # as if the first worker were on another host
        with rig.holding(COMPUTING):
            chunks = work.start_and_hold()
            os.killpg(first, signal.SIGSTOP)
        with subprocess.Popen([*command, "--without-mingle"], env=rig.environment) as second:
            try:
                work.check()
            finally:
                os.killpg(first, signal.SIGCONT)
                second.terminate()
        for job in work.jobs:
            eventually(lambda job=job: any(f"job {job}: {word}" in rig.log("worker") for word in STOPPED))
    work.check()
    assert rig.attempts(chunks) == [2, 2, 2]


def test_a_broker_restart_that_loses_the_queue(rig, work, reviewers):
    worker = rig.pid("celery")
    with rig.supervisor_asleep(), rig.holding({"import": "read"}):
        with rig.holding({"train-crf": "train", "run": "align"}):
            work.start_and_hold()
            os.kill(worker, signal.SIGSTOP)  # the parent only, so that the next chunks' messages stay in the queue
        try:
            sent = "SELECT 1 FROM jobs_chunk WHERE job_id = %s AND attempt = 0 AND sent_at IS NOT NULL"
            eventually(lambda: all(rig.sql(sent, job) for job in work.jobs[1:]) and broker_of(rig).llen("linkserver"))
            os.kill(rig.pid("valkey"), signal.SIGKILL)
        finally:
            os.kill(worker, signal.SIGCONT)
    work.check()
    assert reviewers.refusals == []


def test_the_broker_down_at_submission(rig, work, reviewers):
    with rig.supervisor_asleep():
        os.kill(rig.pid("valkey"), signal.SIGKILL)
        eventually(lambda: rig.down() == {"broker", "worker"})
        work.start()
        reviewers.each_decides_again()
        assert {rig.api.get(f"jobs/{job}/").json()["status"] for job in work.jobs} == {"queued"}
    work.check()
    assert reviewers.refusals == []


def test_a_postgresql_crash(rig, work):
    with rig.holding(STORING):
        chunks = work.start_and_hold()
        with rig.supervisor_asleep():
            postmaster = rig.pid("bin/postgres")
            os.kill(postmaster, signal.SIGSTOP)  # so that it tidies nothing up
            for pid in [*(pid for pid, (parent, _) in rig.descendants().items() if parent == postmaster), postmaster]:
                os.kill(pid, signal.SIGKILL)
            eventually(lambda: "database" in rig.down())
    rig.wait_until_healthy()
    work.check()
    assert "automatic recovery in progress" in rig.log("postgres")
    assert rig.attempts(chunks) == [2, 2, 2]


def test_a_message_delivered_three_times(rig, work, reviewers):
    def deliver(chunks):
        with Celery(broker=f"redis+socket://{rig.folders.broker_socket}", set_as_current=False) as app:
            for chunk in chunks * 3:
                app.send_task("linkserver.run_chunk", [chunk], queue="linkserver")
        eventually(lambda: not broker_of(rig).exists("linkserver", "unacked"))

    with rig.holding(STORING):
        deliver(chunks := work.start_and_hold())
    work.check()
    deliver(chunks)
    work.check()
    assert (rig.attempts(chunks), reviewers.refusals) == ([1, 1, 1], [])


def test_a_task_longer_than_the_visibility_timeout(rig, work, reviewers):
    with rig.holding(PUBLISHING):
        chunks = work.start_and_hold()
        time.sleep(FROZEN_SECONDS + 2)  # which is the visibility timeout too
        eventually(lambda: not broker_of(rig).exists("unacked"))  # so the broker has nothing to deliver again
        rig.wait_until_healthy()
    work.check()
    assert (rig.attempts(chunks), reviewers.refusals) == ([1, 1, 1], [])
