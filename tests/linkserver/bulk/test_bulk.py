import json

import pytest
from django.core.exceptions import PermissionDenied
from django.db import transaction

from linkage_core.errors import InputError
from linkserver.bulk import selectors, services
from linkserver.datasets.models import Dataset
from linkserver.decisions.models import Verdict
from linkserver.decisions.selectors import labels
from linkserver.jobs.services import cancel_job
from linkserver.review.services import decide
from tests.linkserver.serving import file
from tests.linkserver.settling import queries, rerun, twins


def answer(admin, acceptance, wrong=0):
    for at, link in enumerate(selectors.sample(acceptance)):
        decide(admin, acceptance.linkage, link.left, link.right, Verdict.REJECT if at < wrong else Verdict.ACCEPT)


def unseen(api, linkage):
    return {pair for pair, link in api.links(linkage.pk).items() if link["in_bulk"]}


def test_a_batch_from_its_sample_to_another_server_and_its_undoing(api, admin, pages):
    linkage = twins(api)
    acceptance = services.draw_sample(admin, linkage, 50, 50)
    drawn = [(str(link.left), str(link.right)) for link in selectors.drawn_links(acceptance)]
    assert sorted(drawn) == sorted((f"a{at}", f"b{at}") for at in range(60)) != drawn
    with pytest.raises(InputError, match="Check every link"):
        services.accept_rest(admin, acceptance, 50)
    with pytest.raises(InputError, match="already being checked"):
        services.draw_sample(admin, linkage, 60, 50)

    answer(admin, acceptance, wrong=2)
    api.decide(linkage.pk, *drawn[50], "related")
    api.decide(linkage.pk, drawn[51][0], None, "no_partner")
    rerun(api, linkage)
    assert selectors.audit(acceptance)[:2] == (48, 8)
    with pytest.raises(InputError, match="has changed"):
        services.accept_rest(admin, acceptance, 50)
    assert api.wait(services.accept_rest(admin, acceptance, 48).pk)["status"] == "succeeded"
    with pytest.raises(InputError, match="already accepted"):
        services.accept_rest(admin, acceptance, 48)

    rerun(api, linkage)
    links = api.links(linkage.pk)
    assert [links[pair]["status"] for pair in drawn[50:]] == ["related", "rejected", *["accepted"] * 8]
    assert unseen(api, linkage) == set(drawn[52:]) == {(a, b) for a, b, _ in linkage.run.labels["unseen"]}
    assert {(left, right) for left, right, _ in linkage.run.labels["pairs"]} == set(drawn[:50])
    assert all(links[pair]["match"] and links[pair]["ask"] is None for pair in drawn[52:])
    assert [row["batch_kind"] for row in api.rows("decisions/", batch=acceptance.batch)] == ["bulk"] * 8
    exported = api.get(f"linkages/{linkage.pk}/export/", format="jsonl").text.splitlines()
    assert sorted(json.loads(line)["in_bulk"] for line in exported) == [False] * 48 + [True] * 8

    history, elsewhere = api.get(f"linkages/{linkage.pk}/export/", format="decisions").content, twins(api)
    assert api.send("decisions/import/", history, linkage=elsewhere.pk).json()["added"] == 60
    assert api.get(f"linkages/{elsewhere.pk}/export/", format="decisions").content == history
    assert set(labels(elsewhere.left, elsewhere.other)["unseen"]) == {(*pair, True) for pair in drawn[52:]}

    api.decide(linkage.pk, *drawn[52], "accept")
    api.decide(linkage.pk, *drawn[53], "reject")
    assert api.wait(services.undo_batch(admin, linkage, acceptance.batch).pk)["status"] == "succeeded"
    links = api.links(linkage.pk)
    assert [links[pair]["status"] for pair in drawn[49:]] == [
        *("accepted", "related", "rejected", "accepted", "rejected"),
        *["proposed"] * 6,
    ]
    assert [past.in_force for one in (linkage, elsewhere) for past in selectors.past_batches(one)] == [0, 8]
    with pytest.raises(InputError, match="left to undo"):
        services.undo_batch(admin, linkage, acceptance.batch)

    damaged = history.replace(str(acceptance.batch).encode(), b"batch 1")
    assert "not a decision" in pages.post(f"/admin/linkage/{linkage.pk}/import/", {"file": file("d", damaged)}).text


def test_a_job_that_is_cancelled_accepts_nothing_more_and_can_be_started_again(api, admin, pages):
    linkage = twins(api)
    acceptance = services.draw_sample(admin, linkage, 50, 50)
    answer(admin, acceptance)
    with transaction.atomic():
        cancel_job(admin, services.accept_rest(admin, acceptance, 50))
    assert "stopped part of the way" in pages.get(f"/admin/linkage/{linkage.pk}/bulk/").text
    assert unseen(api, linkage) == set()
    api.wait(services.accept_rest(admin, acceptance, 50).pk)
    assert len(unseen(api, linkage)) == 10


def test_a_newer_export_voids_the_sample_and_a_viewer_draws_none(api, admin, colleague, pages):
    linkage = twins(api)
    address = f"/admin/linkage/{linkage.pk}/bulk/"
    with pytest.raises(PermissionDenied):
        services.draw_sample(colleague("viewer"), linkage, 50, 50)
    assert queries(pages, address) == 8
    refused = pages.post(address, {"threshold": 50, "sample_size": 1}, follow=True)
    assert "how many links to check" in refused.text and not linkage.acceptances.exists()

    acceptance = services.draw_sample(admin, linkage, 50, 50)
    assert queries(pages, f"{address}sample/") == 8
    answer(admin, acceptance)
    assert queries(pages, address) == 9
    Dataset.objects.filter(pk=linkage.left_id).update(version=1)
    assert "has been updated" in pages.post(address, {"acceptance": acceptance.pk, "right": 50}, follow=True).text
    pages.post(address, {"acceptance": acceptance.pk})
    assert not linkage.acceptances.exists() and len(labels(linkage.left, linkage.other)["pairs"]) == 50
