from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from django.db import IntegrityError

from linkserver.decisions.models import Decision
from linkserver.linking.models import Linkage
from tests.linkserver.serving import LEFT, RIGHT, eventually

AS_JSON = {"Content-Type": "application/json"}


def state(api, linkage, *pair):
    row = api.links(linkage)[pair]
    return row["status"], row["match"]


def test_each_verdict_shows_at_once(api, linked):
    link = api.links(linked)["a3", "b3"]
    for verdict, expected in [
        ("reject", ("rejected", False)),
        ("related", ("related", False)),
        ("accept", ("accepted", True)),
        ("no_partner", ("rejected", False)),
        ("undo", ("proposed", link["match"])),
    ]:
        assert api.post("decisions/", link=link["id"], verdict=verdict).status_code == 201
        assert state(api, linked, "a3", "b3") == expected


def test_decisions_start_one_refit_and_outrank_it(api, linked):
    before, first_run = api.links(linked), Linkage.objects.get(pk=linked).run_id
    api.decide(linked, "a3", "b3", "reject")
    api.decide(linked, "a5", "b6", "accept")  # no run would propose these two
    api.decide(linked, "a4", "b6", "related")
    api.decide(linked, "a2", None, "no_partner")
    by_hand = api.links(linked)["a5", "b6"]
    assert (by_hand["status"], by_hand["rank"]) == ("accepted", 1)

    eventually(lambda: Linkage.objects.get(pk=linked).run_id != first_run)
    run, after = Linkage.objects.get(pk=linked).run, api.links(linked)
    assert sorted(run.labels["pairs"]) == [["a3", "b3", False], ["a5", "b6", True]]
    assert run.labels["no_partner"] == ["a2"]
    assert run.linkage.runs.count() == 2
    assert run.features_job != run.job
    assert after["a5", "b6"] == by_hand
    assert (after["a3", "b3"]["id"], after["a3", "b3"]["probability"]) == (before["a3", "b3"]["id"], 0)
    assert state(api, linked, "a4", "b6") == ("related", False)
    assert state(api, linked, "a2", "b2") == ("rejected", False)


def test_decisions_hold_in_every_linkage_of_the_same_datasets(api):
    left, right = api.upload(LEFT)["id"], api.upload(RIGHT)["id"]
    api.decide(api.link(left, right), "a5", "b6", "accept")
    assert state(api, api.link(right, left), "b6", "a5") == ("accepted", True)


@pytest.mark.parametrize("verdict", ["related", "no_partner"])
def test_a_candidate_that_is_ruled_out_gives_up_its_one_to_one_match(api, finish, verdict):
    left = api.upload(LEFT)["id"]
    right = api.upload(RIGHT + "b7,Ejiri in Suruga Province,Katsushika Hokusai,1831\n")["id"]
    linkage = api.link(left, right, one_to_one=True)
    first, second = sorted(["b3", "b7"], key=lambda id_: not state(api, linkage, "a3", id_)[1])
    api.decide(api.link(right, left), first, "a3", verdict)
    finish(f"/admin/linking/linkage/{linkage}/change/")
    assert [state(api, linkage, "a3", id_)[1] for id_ in (first, second)] == [False, True]


def test_a_pair_of_duplicates_is_one_pair_from_either_side(api):
    linkage = api.link(api.upload(RIGHT)["id"])
    api.decide(linkage, "b6", "b1", "accept")
    assert state(api, linkage, "b1", "b6") == ("accepted", True)
    assert ("b6", "b1") not in api.links(linkage)
    api.decide(linkage, "b6", None, "no_partner")
    assert state(api, linkage, "b1", "b6") == ("rejected", False)
    assert api.decide(linkage, "b1", "b1", "accept").status_code == 400


def test_accepting_a_link_withdraws_no_partner(api, linked):
    api.decide(linked, "0033", None, "no_partner")
    api.decide(linked, "0033", "b1", "accept")
    assert state(api, linked, "0033", "b5")[0] == "proposed"


def test_of_reviewers_who_saw_the_same_decision_only_one_replaces_it(api, linked):
    seen = api.decide(linked, "a3", "b3", "accept", supersedes=None).json()["id"]
    assert api.links(linked)["a3", "b3"]["decision"] == seen
    with ThreadPoolExecutor(6) as pool:
        answers = pool.map(lambda _: api.decide(linked, "a3", "b3", "reject", supersedes=seen), range(6))
    assert sorted(answer.status_code for answer in answers) == [201, 409, 409, 409, 409, 409]


def test_the_database_refuses_to_change_a_decision(api, linked):
    decision = Decision.objects.filter(pk=api.decide(linked, "a3", "b3", "accept").json()["id"])
    with pytest.raises(IntegrityError):
        decision.update(verdict="reject")
    with pytest.raises(IntegrityError):
        decision.delete()


def test_a_bad_decision_is_refused(api, linked):
    before = Decision.objects.count()
    for answer, cause in [
        (api.decide(linked, "a3", "b3", "maybe"), "verdict"),
        (api.decide(linked, "a3", "nobody", "accept"), "no record “nobody”"),
        (api.decide(linked, "a3", None, "accept"), "two records"),
        (api.decide(linked, "a\x00", "b3", "accept"), "left_id"),
        (api.post("decisions/", verdict="accept"), "either link"),
        (api.post("decisions/", verdict="accept", link=0), "link"),
        (requests.post(api.url + "decisions/", "[" * 100_000, headers=api.headers | AS_JSON), "too deeply"),
    ]:
        assert answer.status_code == 400
        assert cause in answer.json()["detail"]
    assert Decision.objects.count() == before
