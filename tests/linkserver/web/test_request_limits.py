import http.client
import json

import pytest

from tests.linkserver.serving import LEFT, PATIENCE, RIGHT

FORM, GIGABYTE = "multipart/form-data; boundary=x", 1024**3


@pytest.mark.parametrize(
    ("address", "kind", "size", "status", "said"),
    [
        ("/api/v1/datasets/", FORM, GIGABYTE + 1, 413, '"detail": "The request is larger than 1.0\xa0GB."'),
        ("/admin/datasets/dataset/add/", FORM, GIGABYTE + 1, 413, "larger than 1.0\xa0GB.</h1>"),
        ("/api/v1/decisions/", "application/json", 3 * 1024**2, 413, "larger than 2.5\xa0MB"),
        ("/api/v1/datasets/", FORM, GIGABYTE, 401, "credentials"),
        ("/reconcile/unknown", FORM, GIGABYTE, 401, "revoked"),
        ("/admin/login/", FORM, GIGABYTE, 302, ""),
    ],
)
def test_too_large_a_body_or_a_strangers_is_refused_before_it_is_sent(server, address, kind, size, status, said):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=PATIENCE)
    headers = {"Content-Type": kind, "Content-Length": size, "Cookie": f"linkserver_csrf={'a' * 32}"}
    connection.request("POST", address, headers=headers)
    answer = connection.getresponse()
    assert (answer.status, said in answer.read().decode()) == (status, True)
    connection.close()


def test_depth_and_batch_size(api):
    dataset = api.upload(RIGHT)
    api.wait(dataset["job"])
    address, record = f"datasets/{dataset['id']}/match/", {"title": "Snow"}
    for depth, refused in (49, False), (50, True):
        answer = api.post(address, records=json.loads("[" * depth + "]" * depth))
        assert ("too deeply" in answer.json()["detail"]) == refused
    assert "no more than 100" in api.post(address, records=[record] * 101).json()["detail"]
    assert "1000 columns" in api.post(address, records=[dict.fromkeys(range(1001), "")]).json()["detail"]
    assert "10000" in api.get("jobs/", limit=10_001).json()["detail"]


@pytest.mark.parametrize(("title", "word"), [("Night Snow at Kanbara ", "word"), ("蒲原 夜之雪 ", "その他の語")])
def test_a_record_with_very_many_terms_is_kept_whole_and_linked_by_its_first(api, title, word):
    long = title + " ".join(f"{word}{number}" for number in range(80_000))
    left, right = (api.upload(text)["id"] for text in (f"id,title,description\nx,{long},{long}\n", LEFT))
    links = api.links(api.link(left, right))
    assert links["x", "0033"]["rank"] == 1
    assert next(api.rows("records/", dataset=left))["values"]["description"] == long
