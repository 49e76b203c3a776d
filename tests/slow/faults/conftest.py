import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.slow.faults.reviewers import Reviewers
from tests.slow.faults.rig import Rig
from tests.slow.faults.workload import LEFT, RIGHT, Workload


@contextmanager
def temporary_home():
    """Not in pytest's own folder: as root, PostgreSQL runs under an account that cannot enter it."""
    home = Path(tempfile.mkdtemp(prefix="linkserver-faults-"))
    try:
        yield home
    finally:
        shutil.rmtree(home, ignore_errors=True)


@pytest.fixture(scope="session")
def rig():
    """Three processes to be held, and one that stays free."""
    with temporary_home() as home, Rig(home, LINKSERVER_WORKERS="4") as running:
        running.fit_gates()
        yield running


@pytest.fixture
def empty_home():
    with temporary_home() as home:
        yield home


@pytest.fixture(scope="session")
def work(rig):
    return Workload(rig)


@pytest.fixture(scope="session")
def under_review(rig):
    return rig.api.link(rig.api.upload(LEFT)["id"], rig.api.upload(RIGHT)["id"])


@pytest.fixture
def reviewers(rig, under_review):
    """They decide before, during and after the test's fault, and none of their decisions may be lost."""
    with Reviewers(rig.api, under_review) as deciding:
        deciding.each_decides_again()
        yield deciding
        deciding.each_decides_again()
    deciding.check()
    assert not rig.sql("SELECT error_template FROM jobs_job WHERE kind = 'refit' AND status = 'failed'")
