from django.test import Client as Browser
from django.test import override_settings

from linkserver.accounts import request_rate, services
from linkserver.datasets.models import Dataset
from linkserver.reconcile.services import create_token as create_address
from tests.linkserver.serving import LEFT


@override_settings(MAX_REQUESTS_PER_MINUTE=2)
def test_a_token_past_its_rate_waits_and_others_do_not(api, admin, monkeypatch):
    api.wait(api.upload(LEFT)["job"])
    browser, clock = Browser(), [6020.0]
    monkeypatch.setattr(request_rate, "monotonic", lambda: clock[0])
    service = f"/reconcile/{create_address(admin, Dataset.objects.latest('pk'), '')}"
    for address, secret in ("/api/v1/models/", services.create_token(admin, admin)), (service, ""):
        answers = [browser.get(address, headers={"Authorization": f"Token {secret}"}) for _ in range(3)]
        assert [answer.status_code for answer in answers] == [200, 200, 429]
        assert answers[2]["Retry-After"] == "40"
        assert "2 requests a minute" in answers[2].json()["detail"]
    assert answers[2]["Access-Control-Allow-Origin"] == "*"
    clock[0] += 40
    assert browser.get(service).status_code == 200
