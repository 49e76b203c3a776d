import os
import signal
import time
from contextlib import suppress

import psycopg
import requests

from linkserver.embedded.disk import LONGEST_LOG_BYTES
from tests.linkserver.serving import LEFT, eventually
from tests.slow.faults.rig import Rig


def test_a_dead_web_server_and_reaper_are_restarted_and_the_reaper_prunes(rig, under_review, reviewers):
    old = rig.api.link(*(rig.api.upload(LEFT)["id"] for _ in range(2)))
    [(replaced,)] = rig.sql("SELECT run_id FROM linking_linkage WHERE id = %s", old)
    rig.api.wait(rig.api.post("jobs/", kind="run", linkage=old).json()["id"])
    rig.sql("UPDATE linking_run SET kept_until = now() WHERE id = %s", replaced)
    for name in ("gunicorn", " reap "):
        dead = rig.pid(name)
        os.kill(dead, signal.SIGKILL)
        eventually(lambda name=name, dead=dead: rig.pid(name) not in (dead, None))
    rig.wait_until_healthy()
    eventually(lambda: not rig.sql("SELECT 1 FROM linking_score WHERE run_id = %s", replaced))
    assert rig.outcome(old)


def test_a_long_log_is_set_aside_and_its_process_goes_on_writing(rig):
    log = rig.folders.logs / "web.log"
    with log.open("a") as file:
        file.write("\n" * (LONGEST_LOG_BYTES + 1))
    eventually(lambda: log.stat().st_size < LONGEST_LOG_BYTES)
    assert log.with_suffix(".log.1").stat().st_size > LONGEST_LOG_BYTES
    job = rig.api.upload(LEFT)["job"]
    assert f"job {job}: queued (import)" in rig.log("web")
    assert log.stat().st_size < LONGEST_LOG_BYTES


def test_a_first_start_that_is_killed_at_each_step_can_be_repeated(empty_home):
    rig = Rig(empty_home)
    home = rig.folders

    def migrating():
        with suppress(psycopg.OperationalError):
            return rig.sql("SELECT 1 FROM pg_locks WHERE mode = 'AccessExclusiveLock' AND locktype = 'relation'")

    steps = [
        lambda: any(home.programs.glob("*/*")),
        lambda: (home.database.with_suffix(".new") / "base/1").exists(),
        migrating,
    ]
    for reached in steps:
        rig.launch()
        while not reached():
            assert rig.process.poll() is None, rig.process.stdout.read()
            time.sleep(0.005)
        rig.process.kill()
        assert "Password" not in rig.process.communicate()[0]

    with rig, requests.Session() as browser:
        address = f"{rig.url}/admin/login/"
        form = {"csrfmiddlewaretoken": browser.get(address).cookies["linkserver_csrf"], "username": "admin"}
        assert browser.post(address, form | {"password": rig.password}, allow_redirects=False).status_code == 302
        assert rig.api.wait(rig.api.upload(LEFT)["job"])["status"] == "succeeded"
