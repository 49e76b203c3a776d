import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import IntegrityError, transaction

from linkserver.datasets.models import Dataset, Record
from linkserver.decisions.models import Decision, Standing
from linkserver.linking.models import Linkage
from tests.linkserver.serving import LEFT, RIGHT


@pytest.fixture
def decided(api, linked):
    """A linkage with two decisions."""
    api.decide(linked, "a3", "b3", "accept", note="Same block")
    api.decide(linked, "a5", None, "no_partner")
    return Linkage.objects.get(pk=linked)


def test_over_rest_a_dataset_goes_only_once_its_decisions_are_counted_and_confirmed(api, decided):
    inside = api.link(decided.left_id)
    kept = api.decide(inside, "a2", "a3", "reject").json()["id"]
    address = f"datasets/{decided.right_id}/"
    asked = api.delete(address)
    assert (asked.status_code, asked.json()["decisions"]) == (409, 2)
    assert "deleted with this dataset: 2. Linkages: 1." in asked.json()["detail"]

    api.decide(decided.pk, "a2", "b2", "accept")  # a colleague, meanwhile
    assert api.delete(f"{address}?confirm=2").json()["decisions"] == 3
    assert api.delete(f"{address}?confirm=3").status_code == 204
    assert api.get(address).status_code == api.get(f"linkages/{decided.pk}/").status_code == 404
    assert not Record.objects.filter(dataset=decided.right_id).exists()
    assert not Standing.objects.filter(partner_dataset=decided.right_id).exists()
    assert [row.pk for row in Decision.objects.filter(left_dataset=decided.left_id)] == [kept]
    assert api.links(inside)["a2", "a3"]["status"] == "rejected"


def test_a_decision_that_races_a_deletion_is_either_refused_or_counted(api, decided):
    with ThreadPoolExecutor() as pool:
        deciding = [pool.submit(api.decide, decided.pk, left, "b6", "reject") for left in ("0033", "a2")]
        deleted = api.delete(f"datasets/{decided.right_id}/?confirm=2").status_code == 204
    acknowledged = sum(one.result().status_code == 201 for one in deciding)
    assert not (deleted and acknowledged)
    assert Decision.objects.filter(left_dataset=decided.left_id).count() == (0 if deleted else 2 + acknowledged)


def test_a_linkage_asks_too_and_leaves_its_decisions(api, pages, decided):
    assert "Decisions in this linkage: 2." in pages.get(f"/admin/linking/linkage/{decided.pk}/delete/").text
    assert api.delete(f"linkages/{decided.pk}/").json()["decisions"] == 2
    assert api.delete(f"linkages/{decided.pk}/?confirm=2").status_code == 204
    assert api.delete(f"datasets/{decided.left_id}/").json()["decisions"] == 2
    assert api.links(api.link(decided.left_id, decided.right_id))["a3", "b3"]["status"] == "accepted"


def test_the_page_offers_a_download_that_brings_the_decisions_back(api, pages, decided):
    pages.post(f"/admin/linking/linkage/{decided.pk}/delete/", {"confirm": 2})
    address = f"/admin/datasets/dataset/{decided.right_id}/delete/"
    asked = pages.post(address, {"confirm": 1}).text
    assert "Nothing was deleted" in asked and "deleted for good: 2." in asked
    saved = pages.get(re.search(r'href="(/admin/decided/[^"]+)"', asked)[1]).getvalue()

    assert pages.post(address, {"confirm": 2}).status_code == 302
    assert not Dataset.objects.filter(pk=decided.right_id).exists()
    again = api.link(decided.left_id, api.upload(RIGHT)["id"])
    assert api.send("decisions/import/", saved, linkage=again).json()["added"] == 2
    assert api.links(again)["a3", "b3"]["status"] == "accepted"


def test_a_dataset_that_nothing_rests_on_needs_no_confirmation(api):
    dataset = api.upload(LEFT)
    api.wait(dataset["job"])
    assert api.delete(f"datasets/{dataset['id']}/").status_code == 204


def test_the_database_keeps_a_decision_while_its_datasets_exist(decided):
    decisions = Decision.objects.filter(left_dataset=decided.left_id)
    with pytest.raises(IntegrityError, match="only be added to"), transaction.atomic():
        decisions.delete()
    assert decisions.count() == Standing.objects.filter(record_dataset=decided.left_id).count() == 2
