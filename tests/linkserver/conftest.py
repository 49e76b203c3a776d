"""One real `linkserver serve` for all the tests, which also reach its database through the ORM."""

import os
import shutil
import tempfile
import uuid
from pathlib import Path

import django
import pytest
from django.conf import settings
from django.test.utils import setup_test_environment

from linkserver.home import Home
from tests.linkserver.serving import LEFT, RIGHT, Client, Server

# Not pytest's own folder: as root, PostgreSQL runs under an account that cannot enter it.
HOME = Path(tempfile.gettempdir()) / f"linkserver-test-{uuid.uuid4().hex[:8]}"

for variable in ("DATABASE_URL", "REDIS_URL"):  # never the developer's own
    os.environ.pop(variable, None)
os.environ |= {
    "LINKSERVER_HOME": str(HOME),
    "LINKSERVER_SECRET_KEY": "for the tests' own process",
    "DJANGO_SETTINGS_MODULE": "linkserver.settings",
    "DJANGO_ALLOW_ASYNC_UNSAFE": "1",  # Playwright keeps an event loop in this thread
}
django.setup()
setup_test_environment()


@pytest.fixture(scope="session")
def server():
    try:
        with Server(HOME) as running:
            settings.SECRET_KEY = Home(HOME).secret_key.read_text()  # so that the server honours our sessions
            yield running
    finally:
        shutil.rmtree(HOME, ignore_errors=True)


@pytest.fixture(scope="session")
def api(server):
    return Client(server.url, server.command("token", "admin").stdout.strip())


@pytest.fixture(scope="session")
def admin(server):
    from django.contrib.auth.models import User

    return User.objects.get(username="admin")


@pytest.fixture(scope="session")
def colleague(server):
    """Makes a user of a role: "viewer", "reviewer" or "manager"."""
    from django.contrib.auth.models import User

    from linkserver.accounts.models import Membership

    def make(role, name=None):
        name = name or f"{role}-{uuid.uuid4().hex[:8]}"
        user = User.objects.create_user(name, is_staff=True, is_superuser=role == "manager")
        if not user.is_superuser:
            Membership.objects.create(user=user, role=role)
        return user

    return make


@pytest.fixture(scope="session")
def api_for(server):
    """Makes a REST client with a user's token."""
    from linkserver.accounts.services import create_token

    return lambda user: Client(server.url, create_token(user, user))


@pytest.fixture
def pages(admin):
    """Django's test client, signed in as the administrator."""
    from django.test import Client

    client = Client()
    client.force_login(admin)
    return client


@pytest.fixture
def linked(api):
    """The id of a finished linkage of two new datasets, LEFT and RIGHT."""
    return api.link(api.upload(LEFT)["id"], api.upload(RIGHT)["id"])


@pytest.fixture
def prints(api):
    """The id of a finished linkage of the sample's Japanese and English prints."""
    from linkserver.dashboard.services import SAMPLE

    return api.link(*(api.upload((SAMPLE / name).read_bytes())["id"] for name in ("ja.csv", "en.csv")))


@pytest.fixture
def finish(api, pages):
    """Send a form that starts a job, and return the job once it has ended."""
    from linkserver.jobs.models import Job

    def send(address, status="succeeded", **fields):
        answer = pages.post(address, fields)
        assert answer.status_code == 302, answer.context["form"].errors
        ended = api.wait(answer.url.split("/")[-3])
        assert ended["status"] == status, ended
        return Job.objects.get(pk=ended["id"])

    return send


@pytest.fixture
def new_home():
    home = HOME.with_name(f"{HOME.name} {uuid.uuid4().hex[:8]}")
    yield home
    shutil.rmtree(Home(home).sockets, ignore_errors=True)  # outside the home, whose name has a space
    shutil.rmtree(home, ignore_errors=True)
