import uuid

import pytest
import requests
from django.contrib.auth.models import User

from linkserver.accounts.models import Token
from linkserver.accounts.services import create_token
from linkserver.datasets.models import Dataset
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
    pages.insert(-1, f"/admin/linkage/{linked}/download/")
    lists = [f"{name}/?linkage={linked}&dataset={linkage.left_id}" for name in ("records", "runs", "decisions")]
    return pages, [
        *lists,
        f"linkages/{linked}/export/",
        "datasets/",
        "linkages/",
        "jobs/",
        f"jobs/{linkage.run.job_id}/",
        f"links/?linkage={linked}",
    ]


def signed_in(server, pages, user):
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
    api = signed_in(server, pages, User.objects.create_user(uuid.uuid4().hex, is_staff=True))
    assert {pages.get(page).status_code for page in addresses[0]} == {403}
    assert {api.get(endpoint).status_code for endpoint in addresses[1]} == {403}
    dataset, record = Dataset.objects.latest("pk").pk, {"title": "Snow"}
    assert api.post(f"datasets/{dataset}/match/", records=[record]).status_code == 403
    assert api.post("align/", left=record, right=record).status_code == 403
    assert "prints" not in pages.get("/admin/").text


def test_a_viewer_sees_everything_and_changes_nothing(server, pages, linked, addresses, colleague):
    api = signed_in(server, pages, colleague("viewer"))
    assert {pages.get(page, follow=True).status_code for page in addresses[0]} == {200}
    assert {api.get(endpoint).status_code for endpoint in addresses[1]} == {200}

    left, decisions = Linkage.objects.get(pk=linked).left_id, Decision.objects.count()
    refused = [
        requests.post(api.url + "datasets/", files={"file": ("a.csv", LEFT)}, headers=api.headers),
        api.post("linkages/", left=left),
        api.decide(linked, "a3", "b3", "reject"),
        pages.post(addresses[0][-1], {"verdict": "no_partner", "seen": 0, "run": 0}),
        api.patch(f"datasets/{left}/", name="mine"),
        api.delete(f"datasets/{left}/"),
        api.delete(f"linkages/{linked}/"),
        api.post("jobs/", kind="run", linkage=linked),
        api.post(f"{addresses[1][-2]}cancel/"),
        api.post("alignments/", left={"title": "a"}, right={"title": "a"}, terms=[]),
        api.send("decisions/import/", "", linkage=linked),
        pages.post(f"/admin/linkage/{linked}/import/"),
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


def test_models_lists_and_evaluations_need_their_own_permissions(server, api, pages, linked, colleague):
    lists = ["vocabulary/artist", "vocabulary/glossaryterm", "training/annotatedalignment", "training/trainedmodel"]
    lists += ["embeddings/corpus", "embeddings/vectors", "embeddings/mapping", "evaluation/evaluation"]
    reading = [f"/admin/{name}/" for name in lists] + ["/admin/training/annotatedalignment/export/"]
    reading += [f"/admin/linkage/{linked}/{tab}/" for tab in ("clusters", "glossary", "evaluations")]
    writing = [f"/admin/{name}/add/" for name in lists]
    writing += [f"/admin/{lists[at]}/upload/" for at in (0, 1, 3, 5)]
    writing += [f"/admin/linkage/{linked}/{tab}/" for tab in ("settings", "glossary", "evaluations")]
    writing += [f"/admin/review/{linked}/alignment/{api.links(linked)['a3', 'b3']['id']}/"]
    for page in reading + writing:
        assert "/admin/login/" in requests.get(server.url + page).url

    nobody = signed_in(server, pages, User.objects.create_user(uuid.uuid4().hex, is_staff=True))
    assert {pages.get(page).status_code for page in reading} == {403}
    assert {nobody.get(path).status_code for path in ("models/", "mappings/", f"clusters/?linkage={linked}")} == {403}

    viewer = signed_in(server, pages, colleague("viewer"))
    assert {pages.get(page).status_code for page in reading} == {200}
    sent = {"japanese": "雪", "learned": "snow", "measure": "ranking", "methods": "auto"}
    assert {pages.post(page, sent).status_code for page in writing} == {403}
    assert viewer.patch(f"linkages/{linked}/", top=1).status_code == 403
