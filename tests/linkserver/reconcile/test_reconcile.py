import json
import re

import pytest
import requests
from django.contrib.auth.models import User

from linkserver.dashboard.services import SAMPLE
from linkserver.datasets.models import Dataset
from linkserver.reconcile.models import ServiceToken
from linkserver.reconcile.services import create_token

ODD = '"E/1?#髙","Moon <script>alert(1)</script>",,,\n'
ODD += "".join(f"{id_},Odawara,,Utagawa {id_},\n" for id_ in ("Kunisada", "Hiroshige"))


@pytest.fixture(scope="module")
def dataset(api):
    made = api.upload((SAMPLE / "en.csv").read_text() + ODD, "Catalogue")
    api.wait(made["job"])
    return Dataset.objects.get(pk=made["id"])


@pytest.fixture
def service(server, admin, dataset):
    return f"{server.url}/reconcile/{create_token(admin, dataset, '')}"


def ask(service, **queries):
    answer = requests.post(service, {"queries": json.dumps(queries)})
    assert answer.headers["Access-Control-Allow-Origin"] == "*"
    return {key: found["result"] for key, found in answer.json().items()}


def test_the_manifest_can_be_read_from_any_origin(service):
    answer = requests.get(service)
    assert answer.json() == requests.get(f"{service}/").json()
    assert "0.2" in answer.json()["versions"] and {"name", "identifierSpace", "schemaSpace"} < set(answer.json())
    for each in answer, requests.options(service), requests.get(service + "0"), requests.post(service):
        assert each.headers["Access-Control-Allow-Origin"] == "*"


def test_japanese_titles_are_reconciled_as_openrefine_sends_them(service):
    details = [{"pid": "Artist", "v": [{"id": "Q5586", "name": "葛飾北斎"}]}, {"pid": "Date", "v": 1831.0}]
    wave = {"query": "神奈川沖浪裏", "type": "record", "type_strict": "should", "properties": details, "limit": 2}
    others = {
        f"q{at}": {"query": text} for at, text in enumerate(["", "無題", "zzzz", "E-105", "Plum Garden, Kameido"])
    }
    found = ask(service, wave=wave, by_id={"properties": [{"pid": "Object Number", "v": "E-101"}]}, **others)
    best, *rest = found["wave"]
    assert (best["id"], best["match"], best["type"]) == ("E-102", True, [{"id": "record", "name": "Catalogue"}])
    assert "Hokusai" in best["description"] and len(rest) <= 1 and not any(one["match"] for one in rest)
    assert found["q0"] == found["q1"] == found["q2"] == []
    assert [found[key][0]["id"] for key in ("q3", "q4", "by_id")] == ["E-105", "E-105", "E-101"]
    assert requests.get(service, {"queries": json.dumps({"alone": wave})}).json()["alone"]["result"] == found["wave"]


def test_a_title_that_several_artists_used_is_left_to_the_user(service):
    title = {"query": "小田原", "limit": 1}
    found = ask(service, alone=title, signed=title | {"properties": [{"pid": "Artist", "v": "歌川国貞"}]})
    assert [one["match"] for one in found["alone"]] == [False]
    assert (found["signed"][0]["id"], found["signed"][0]["match"]) == ("Kunisada", True)


@pytest.mark.parametrize(
    ("queries", "status"),
    [
        *((text, 400) for text in ["", "[]", "{", '{"a": 1}', '{"a": {"limit": -1}}', '{"a": {"properties": [1]}}']),
        ('{"a": {"query": "\\ud800"}}', 400),
        (json.dumps({at: {} for at in range(101)}), 413),
    ],
)
def test_a_bad_batch_is_refused(service, queries, status):
    assert requests.post(service, {"queries": queries}).status_code == status


def test_a_preview_can_be_framed_and_shows_text_as_text(service):
    address = requests.get(service).json()["preview"]["url"]
    shown = requests.get(address.replace("{{id}}", requests.utils.quote("E/1?#髙", safe="")))
    assert "Moon &lt;script&gt;" in shown.text
    assert "X-Frame-Options" not in shown.headers and "frame-ancestors *" in shown.headers["Content-Security-Policy"]
    assert requests.get(address.replace("{{id}}", "%00")).status_code == 404


def test_suggestions(service):
    def suggested(kind, prefix, **more):
        where = requests.get(service).json()["suggest"][kind]
        answer = requests.get(where["service_url"] + where["service_path"], {"prefix": prefix, **more})
        return [one["id"] for one in answer.json()["result"]]

    assert suggested("entity", "the plum gar") == suggested("entity", "E-105") == ["E-105"]
    assert set(suggested("entity", "hiro")).isdisjoint(suggested("entity", "hiro", cursor=10))
    assert (suggested("property", "art"), suggested("type", "")) == (["Artist"], ["record"])


def test_an_address_is_shown_once_opens_nothing_else_and_can_be_revoked(server, api, pages, dataset):
    page = f"/admin/dataset/{dataset.pk}/openrefine/"
    secret = re.search(r"/reconcile/(\w{64})", pages.post(page, {"name": "Sato", "dataset": dataset.pk}).text)[1]
    service, token = f"{server.url}/reconcile/{secret}", ServiceToken.objects.latest("pk")
    assert secret not in pages.get(page).text + str(vars(token))
    assert requests.get(service).status_code == 200
    assert requests.get(api.url + "datasets/", headers={"Authorization": f"Token {secret}"}).status_code == 401
    requests.get(f"{service}/nothing")
    pages.post(page, {"revoke": token.pk})
    assert {requests.get(service + path).status_code for path in ("", "/preview", "/suggest/entity")} == {401}
    log = (server.home / "logs/web.log").read_text()
    assert "/reconcile/[token]/nothing" in log and secret not in log


def test_an_address_needs_permission_and_ends_with_its_makers(server, dataset, pages, colleague):
    pages.force_login(colleague("reviewer"))
    assert pages.post(f"/admin/dataset/{dataset.pk}/openrefine/").status_code == 403
    user = colleague("manager")
    service = f"{server.url}/reconcile/{create_token(user, dataset, '')}"
    assert requests.get(service).status_code == 200
    User.objects.filter(pk=user.pk).update(is_active=False)
    assert requests.get(service).status_code == 401
