import uuid

import pytest
import requests
from django.contrib.auth.models import Permission, User

from linkserver.accounts.models import Token
from linkserver.accounts.services import create_token
from linkserver.decisions.models import Decision
from linkserver.linking.models import Linkage
from tests.linkserver.serving import LEFT, Client


@pytest.fixture
def addresses(api, linked):
    """Every page with data on it, and every endpoint that can be read."""
    linkage = Linkage.objects.get(pk=linked)
    decision = api.decide(linked, "a3", "b3", "accept").json()["id"]
    rows = {"datasets/dataset": linkage.left_id, "linking/linkage": linked, "jobs/job": linkage.run.job_id}
    pages = [f"/admin/{model}/{rest}" for model, key in rows.items() for rest in ("", f"{key}/change/")]
    pages += ["/admin/decisions/decision/", f"/admin/decisions/decision/{decision}/change/"]
    pages += [f"/admin/review/{linked}/", f"/admin/review/{linked}/{linkage.left.records.first().pk}/"]
    return pages, ["datasets/", "linkages/", "jobs/", f"jobs/{linkage.run.job_id}/", f"links/?linkage={linked}"]


def colleague(server, pages, *permissions):
    user = User.objects.create_user(uuid.uuid4().hex, is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    pages.force_login(user)
    return Client(server.url, create_token(user, user))


def test_nothing_is_open_without_signing_in(server, addresses):
    pages, endpoints = addresses
    for page in ["/", "/admin/", *pages]:
        assert "/admin/login/" in requests.get(server.url + page).url
    stranger = Client(server.url, "wrong")
    for endpoint in endpoints:
        assert requests.get(stranger.url + endpoint).status_code == stranger.get(endpoint).status_code == 401
    for endpoint in "datasets/", "linkages/", "decisions/":
        assert stranger.post(endpoint).status_code == 401


def test_a_user_without_permissions_sees_nothing(server, pages, addresses):
    api = colleague(server, pages)
    assert {pages.get(page).status_code for page in addresses[0]} == {403}
    assert {api.get(endpoint).status_code for endpoint in addresses[1]} == {403}
    assert "prints" not in pages.get("/admin/").text


def test_a_viewer_sees_everything_and_changes_nothing(server, pages, linked, addresses):
    api = colleague(server, pages, "view_dataset", "view_linkage", "view_job", "view_decision")
    assert {pages.get(page, follow=True).status_code for page in addresses[0]} == {200}
    assert {api.get(endpoint).status_code for endpoint in addresses[1]} == {200}

    left, decisions = Linkage.objects.get(pk=linked).left_id, Decision.objects.count()
    refused = [
        requests.post(api.url + "datasets/", files={"file": ("a.csv", LEFT)}, headers=api.headers),
        api.post("linkages/", left=left),
        api.decide(linked, "a3", "b3", "reject"),
        pages.post(addresses[0][-1], {"verdict": "no_partner", "seen": 0, "run": 0}),
        pages.post("/admin/sample/"),
        pages.post(f"/admin/linking/linkage/{linked}/change/"),
        pages.post(f"/admin/linking/linkage/{linked}/delete/"),
        pages.post(f"/admin/datasets/dataset/{left}/delete/"),
        pages.post(addresses[0][5]),  # cancelling someone else's job
    ]
    assert {answer.status_code for answer in refused} == {403}
    assert Decision.objects.count() == decisions


def test_a_token_is_stored_hashed_and_can_be_revoked(server, admin):
    secret = create_token(admin, admin)
    token = Token.objects.filter(digest=Token.digest_of(secret))
    assert secret not in str(token.values().get())
    assert Client(server.url, secret).get("jobs/").status_code == 200
    token.delete()
    assert Client(server.url, secret).get("jobs/").status_code == 401


def test_pages_carry_a_content_security_policy(server):
    assert "default-src 'self'" in requests.get(server.url).headers["Content-Security-Policy"]


def test_the_secret_key_is_its_owners_alone(server):
    assert (server.home / "secret_key").stat().st_mode & 0o777 == 0o600
