import io
import re
import subprocess
import sys

import jsonschema
import pytest
import requests
from django.core.management import call_command
from django.utils import timezone

from linkserver.dashboard.services import SAMPLE
from linkserver.vocabulary.models import GlossaryTerm
from tests.linkserver.serving import ROOT


def test_links_are_filtered(api, linked):
    start = timezone.now().isoformat()
    everything = api.links(linked)
    assert api.links(linked, changed_since=start) == {}
    assert api.links(linked, changed_since="2020-01-01T00:00:00Z") == everything
    assert set(api.links(linked, left_id="0033")) == {pair for pair in everything if pair[0] == "0033"}
    assert set(api.links(linked, right_id="b1")) == set(api.links(linked, record_id="b1")) < set(everything)
    assert api.links(linked, left_id="b1") == {}
    likely, unlikely = api.links(linked, min_probability=0.5), api.links(linked, max_probability=0.5)
    assert likely and unlikely and likely | unlikely == everything and not likely.keys() & unlikely.keys()

    api.decide(linked, "a3", "b3", "accept")
    api.decide(linked, "0033", "b5", "reject")
    api.wait(api.post("jobs/", kind="resolve", linkage=linked).json()["id"])
    assert set(api.links(linked, status="accepted")) == {("a3", "b3")}
    assert set(api.links(linked, status=["accepted", "rejected"])) == {("a3", "b3"), ("0033", "b5")}
    assert set(api.links(linked, changed_since=start)) == {("a3", "b3"), ("0033", "b5")}
    explained = api.get(f"links/{everything['a3', 'b3']['id']}/").json()
    assert explained["status"] == "accepted" and explained["evidence"][0]["left_text"] == "Ejiri"


@pytest.mark.parametrize("order", ["record", "probability"])
def test_paging_gives_each_link_once_with_ties_and_during_writes(api, order):
    same = "id,title\n" + "".join(f"r{at},Night Snow at Kanbara\n" for at in range(8))
    linkage = api.link(api.upload(same)["id"], api.upload(same)["id"])
    expected, found = api.links(linkage), []
    assert len({link["probability"] for link in expected.values()}) < len(expected) / 4
    for at, link in enumerate(api.rows("links/", linkage=linkage, order=order, limit=7)):
        found.append(link)
        if at == 10:
            api.post("decisions/", link=link["id"], verdict="reject")
            api.wait(api.post("jobs/", kind="run", linkage=linkage).json()["id"])
    assert sorted(link["id"] for link in found) == sorted(link["id"] for link in expected.values())
    assert order == "record" or found == sorted(found, key=lambda link: -link["probability"])


def test_every_answer_is_as_the_schema_says(api, linked):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())
    schema, linkage = requests.get(api.url + "schema/").json(), api.get(f"linkages/{linked}/").json()

    def checked(path, answer, status=200):
        assert answer.status_code == status, answer.text
        described = schema["paths"][f"/api/v1/{path}"][answer.request.method.lower()]["responses"][str(status)]
        jsonschema.validate(answer.json(), schema | described["content"]["application/json"]["schema"])
        return answer.json()

    checked("decisions/", api.decide(linked, "a3", "b3", "accept"), 201)
    job = checked("jobs/", api.post("jobs/", kind="evaluate-ranking", linkage=linked), 202)
    assert api.wait(job["id"])["status"] == "succeeded"
    assert checked("jobs/{id}/cancel/", api.post(f"jobs/{job['id']}/cancel/"))["status"] == "succeeded"
    for name in "datasets", "records", "linkages", "runs", "links", "jobs", "decisions", "evaluations":
        [row] = checked(f"{name}/", api.get(f"{name}/", linkage=linked, dataset=linkage["left"], limit=1))["results"]
        assert checked(f"{name}/{{id}}/", api.get(f"{name}/{row['id']}/"))["id"] == row["id"]
        checked(f"{name}/{{id}}/", api.get(f"{name}/0/"), 404)
    for name in "models", "mappings", "alignments":
        checked(f"{name}/", api.get(f"{name}/"))
    checked("datasets/{id}/match/", api.post(f"datasets/{linkage['right']}/match/", records=[{"title": "Moon"}]))
    checked("align/", api.post("align/", left={"title": "雪"}, right={"title": "Snow"}))
    wrong = checked("datasets/{id}/match/", api.post(f"datasets/{linkage['right']}/match/", records=[{"a": []}]), 400)
    assert list(wrong["fields"]) == ["records.0.a"]


def test_datasets_and_linkages_are_renamed_and_deleted(api, linked):
    left = api.get(f"linkages/{linked}/").json()["left"]
    assert [row["source_id"] for row in api.rows("records/", dataset=left, limit=2)] == ["0033", "a2", "a3", "a4", "a5"]
    assert [row["values"]["date"] for row in api.rows("records/", dataset=left, q="kameido")] == ["1857"]
    assert api.patch(f"datasets/{left}/", name="版画").json()["name"] == "版画"
    assert api.delete(f"datasets/{left}/").status_code == 409
    assert api.delete(f"linkages/{linked}/").status_code == api.delete(f"datasets/{left}/").status_code == 204
    assert api.get("records/", dataset=left).status_code == 404


def test_records_that_are_not_stored_are_ranked_with_evidence(api):
    dataset = api.upload((SAMPLE / "en.csv").read_bytes())
    api.wait(dataset["job"])

    def match(*records):
        return api.post(f"datasets/{dataset['id']}/match/", records=records, top=2).json()["results"]

    wave, garden, nothing = match({"作品名": "神奈川沖浪裏", "制作年": 1831}, {"Title": "Plum Garden"}, {"Title": None})
    assert (wave["language"], wave["roles"]) == ("ja", {"作品名": "title", "制作年": "date"})
    best = wave["candidates"][0]
    assert (best["right_id"], best["match"], best["values"]["Artist"]) == ("E-102", True, "Katsushika Hokusai")
    assert ("神奈川", "Kanagawa") in [(terms["left_text"], terms["right_text"]) for terms in best["evidence"]]
    assert (garden["candidates"][0]["right_id"], nothing["candidates"]) == ("E-105", [])

    assert match({"title": "鑫"})[0]["candidates"] == []
    term = GlossaryTerm.objects.create(japanese="鑫", english="Kameido")
    found = match({"title": "鑫"})[0]["candidates"]
    term.delete()
    assert found[0]["right_id"] == "E-105"


def test_the_web_process_starts_without_the_algorithms():
    script = "import sys, linkserver.wsgi, linkserver.urls; print(*{'numba', 'scipy', 'sudachipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == ""


def test_the_docs_load_only_what_the_server_has(server, api):
    loaded = re.findall(r'(?:src|href)="([^"]+)"', requests.get(api.url + "docs/").text)
    assert any("swagger-ui-bundle" in path for path in loaded)
    assert all(path.startswith("/") and requests.get(server.url + path).ok for path in loaded)
