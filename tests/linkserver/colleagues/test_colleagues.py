import re
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client as Browser
from django.test.utils import CaptureQueriesContext

from linkage_core.errors import InputError
from linkserver.accounts import services
from linkserver.accounts.models import Token
from linkserver.accounts.roles import role_of
from linkserver.datasets.models import Dataset
from linkserver.reconcile.services import create_token as create_address
from tests.linkserver.serving import LEFT, Client

PASSWORD = "plum garden at Kameido"


@pytest.fixture
def no_managers(server):
    """Deactivates the managers so far, until the test ends."""
    others = User.objects.filter(pk__in=[user.pk for user in User.objects.filter(is_superuser=True, is_active=True)])
    others.update(is_active=False)
    yield
    others.update(is_active=True)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"name": "ADMIN"}, "already a colleague"),
        ({"name": "<b>"}, "Use letters"),
        ({"password": "password"}, "too common"),
        ({"role": "owner"}, "valid choice"),
    ],
)
def test_a_wrong_colleague_is_not_added(pages, fields, complaint):
    before = User.objects.count()
    sent = {"name": uuid.uuid4().hex, "role": "viewer", "password": PASSWORD} | fields
    assert complaint in pages.post("/admin/colleagues/add/", sent).text
    assert User.objects.count() == before


def test_a_new_role_and_deactivation_reach_sessions_and_tokens_at_once(pages, colleague, api_for):
    user, theirs = colleague("manager"), Browser()
    theirs.force_login(user)
    api, page = api_for(user), f"/admin/colleagues/{user.pk}/"

    def reach():
        return theirs.get("/admin/colleagues/").status_code, api.post("decisions/").status_code

    assert reach() == (200, 400)
    pages.post(page, {"role": "reviewer"})
    assert reach() == (403, 400)
    pages.post(page, {"role": "viewer"})
    assert reach() == (403, 403)
    pages.post(page, {"active": "no"})
    assert reach() == (302, 401)
    pages.post(page, {"active": "yes"})
    assert reach() == (403, 403)
    pages.post(f"{page}password/", {"password": PASSWORD})
    assert reach() == (302, 403)


def test_the_last_manager_stays(pages, no_managers, colleague):
    user = colleague("manager")
    pages.force_login(user)
    for change in {"role": "viewer"}, {"active": "no"}:
        assert "is the only manager" in pages.post(f"/admin/colleagues/{user.pk}/", change, follow=True).text
    pages.post(f"/admin/colleagues/{user.pk}/password/", {"password": PASSWORD})
    assert pages.get("/admin/colleagues/").status_code == 200


def test_managers_who_all_step_down_at_once_leave_one(no_managers, colleague):
    def step_down(user):
        with suppress(InputError):
            services.change_role(user, user, "viewer")
        connection.close()

    users = [colleague("manager") for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(step_down, users))
    assert sorted(role_of(User.objects.get(pk=user.pk)) for user in users) == ["manager", *["viewer"] * 3]


def test_a_token_is_shown_once_stored_hashed_and_revoked(server, pages, colleague):
    owner = colleague("viewer")
    made = pages.post("/admin/tokens/", {"name": "Website", "owner": owner.pk})
    secret, token = re.search(r'value="([0-9a-f]{64})"', made.text)[1], Token.objects.filter(user=owner)
    assert "no-store" in made["Cache-Control"]
    assert secret not in pages.get("/admin/tokens/").text + str(token.values().get())
    assert (token.get().name, token.get().used_at) == ("Website", None)
    assert Client(server.url, secret).get("jobs/").status_code == 200
    assert token.get().used_at
    pages.post("/admin/tokens/", {"revoke": token.get().pk})
    assert Client(server.url, secret).get("jobs/").status_code == 401


def test_a_reviewer_has_only_their_own_tokens(pages, colleague, admin):
    services.create_token(admin, admin, "The manager's own")
    user, others = colleague("reviewer"), Token.objects.latest("pk")
    pages.force_login(user)
    assert others.prefix not in pages.post("/admin/tokens/", {"owner": admin.pk}).text
    assert Token.objects.latest("pk").user == user
    assert pages.post("/admin/tokens/", {"revoke": others.pk}).status_code == 404


@pytest.mark.parametrize("address", ["/admin/colleagues/", "/admin/tokens/", "/admin/tokens/openrefine/"])
def test_the_lists_make_a_fixed_number_of_queries(api, pages, colleague, address):
    api.wait(api.upload(LEFT)["job"])
    counts = []
    for _ in range(2):
        user = colleague("manager")
        services.create_token(user, colleague("viewer"))
        create_address(user, Dataset.objects.latest("pk"), "")
        with CaptureQueriesContext(connection) as queries:
            pages.get(address)
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 5
