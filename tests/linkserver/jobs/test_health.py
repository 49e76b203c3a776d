import requests

from tests.linkserver.serving import eventually


def test_anyone_may_ask_and_learns_nothing_more(server):
    answer = eventually(lambda: requests.get(f"{server.url}/health/"))
    assert (answer.status_code, answer.json()) == (200, {"database": "ok", "broker": "ok", "worker": "ok"})
    assert "no-store" in answer.headers["Cache-Control"]
    assert not answer.cookies
