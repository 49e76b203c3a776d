"""The whole home on a small file system in memory, which only root may mount."""

import errno
import os
import subprocess

import pytest
import requests

from tests.linkserver.serving import eventually
from tests.slow.faults.reviewers import Reviewers
from tests.slow.faults.rig import Rig
from tests.slow.faults.workload import LEFT, RIGHT, STORING, Workload


@pytest.fixture
def small_home(empty_home, rig):
    mount = ["mount", "-t", "tmpfs", "-o", "size=450m", "tmpfs", empty_home]
    if os.geteuid() or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount; test_failing has a database that reports a full disk")
    try:
        (empty_home / "programs").symlink_to(rig.folders.programs)
        yield empty_home
    finally:
        subprocess.run(["umount", "--lazy", empty_home], check=True)


def fill(path):
    assert os.path.ismount(path.parent)
    with path.open("wb", buffering=0) as file, pytest.raises(OSError, check=lambda error: error.errno == errno.ENOSPC):
        while True:
            file.write(bytes(1024**2))


def test_jobs_fail_cleanly_decisions_go_on_and_all_is_well_once_there_is_room(small_home):
    with Rig(small_home, LINKSERVER_WORKERS="4") as rig:
        rig.fit_gates()
        work = Workload(rig)
        linkage = work.linkage["id"]
        eventually(rig.folders.reserve.exists)
        with Reviewers(rig.api, linkage) as reviewers:
            with rig.holding(STORING):
                work.start_and_hold()
                with rig.supervisor_asleep():
                    fill(small_home / "something else")
                    with pytest.raises(Exception, match=r"No space left|closed the connection"):
                        rig.sql("CREATE TABLE more AS SELECT generate_series(1, 1000000)")
                eventually(lambda: not rig.folders.reserve.exists())
                rig.wait_until_healthy()
                for job in map(rig.api.wait, work.jobs):
                    assert job["status"] == "failed"
                    assert "disk is full" in job["error"]
            assert not rig.sql("SELECT 1 FROM datasets_record WHERE dataset_id = %s", work.dataset["id"])
            assert rig.outcome(work.linkage["id"]) == []
            assert rig.outcome(linkage)
            files = {"file": ("prints.csv", LEFT)}
            refused = requests.post(f"{rig.api.url}datasets/", {"name": "x"}, files=files, headers=rig.api.headers)
            assert refused.status_code == 507
            reviewers.each_decides_again()

            (small_home / "something else").unlink()
            work.datasets = {side: rig.api.upload(text)["id"] for side, text in (("left", LEFT), ("right", RIGHT))}
            work.start()
            work.check()
        reviewers.check()
        eventually(rig.folders.reserve.exists)
