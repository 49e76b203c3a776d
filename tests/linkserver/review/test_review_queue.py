from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from linkserver.linking.models import Linkage
from linkserver.review.models import Claim


def desk_of(user):
    client = Client()
    client.force_login(user)
    return client


def served(answer):
    return answer.context["sheet"].record if "sheet" in answer.context else None


def walk(client, linkage, **filters):
    """The ids of the records that skipping to the end of a queue shows."""
    ids, answer = [], client.get(f"/admin/review/{linkage}/", filters, follow=True)
    while record := served(answer):
        ids.append(record.source_id)
        place = {"passed": record.pk, "holding": record.pk, "more": True}
        answer = client.post(f"/admin/review/{linkage}/move/", place, query_params=filters)
    return ids


@pytest.fixture
def quiet(linked):
    """A linkage whose scores a test may set. No refit replaces them, since it decides through `stand`."""
    Linkage.objects.get(pk=linked).run.scores.update(ask=None, probability=0.1)
    return Linkage.objects.get(pk=linked)


@pytest.fixture
def stand(admin, quiet):
    from linkserver.decisions.services import append_decision

    def decide(left, right, verdict):
        partner = quiet.right.records.filter(source_id=right).first()
        append_decision(admin, quiet.left.records.get(source_id=left), quiet.right, partner, verdict, None, "")

    return decide


def test_most_useful_follows_ask_and_passes_over_what_is_decided(pages, quiet, stand):
    for ask, (left, right) in enumerate([("a3", "b3"), ("0033", "b1"), ("a2", "b2")], start=1):
        quiet.run.scores.filter(left__source_id=left, right__source_id=right).update(ask=ask)
    stand("0033", "b1", "accept")
    assert walk(pages, quiet.pk, order="useful") == ["a3", "a2"]
    assert "No doubtful pairs" in pages.get(f"/admin/review/{quiet.pk}/").text
    assert walk(pages, quiet.pk, order="useful", again=1) == ["a3", "a2"]


def test_most_likely_first_leaves_out_records_that_are_settled(pages, quiet, stand):
    for left, probability in {"a2": 0.9, "a4": 0.8, "0033": 0.7, "a3": 0.6}.items():
        quiet.run.scores.filter(left__source_id=left, rank=1).update(probability=probability)
    stand("a4", None, "no_partner")
    assert walk(pages, quiet.pk, order="likely")[:3] == ["a2", "0033", "a3"]
    assert walk(pages, quiet.pk, order="likely", show="decided") == ["a4"]


def test_sorted_orders_put_blanks_last_and_take_filters(pages, quiet, stand):
    assert walk(pages, quiet.pk, order="artist") == ["a3", "a4", "0033", "a2", "a5"]
    stand("a2", "b2", "accept")
    stand("a3", "b1", "reject")
    assert walk(pages, quiet.pk, order="id") == ["0033", "a3", "a4", "a5"]
    assert walk(pages, quiet.pk, order="id", show="all", q="hiroshige") == ["0033", "a2"]
    assert "By series" not in pages.get(f"/admin/review/{quiet.pk}/", follow=True).text


def test_the_queue_opens_where_the_reviewer_left_it(pages, quiet):
    queue, filters = f"/admin/review/{quiet.pk}/", {"order": "artist", "show": "all"}
    first = served(pages.get(queue, filters, follow=True))
    pages.post(f"{queue}move/", {"passed": first.pk}, query_params=filters)
    again = pages.get(queue, follow=True)
    assert (str(first), str(served(again)), again.context["filters"].order) == ("a3", "a4", "artist")


def test_reviewers_who_start_at_once_get_a_record_each_even_on_one_account(admin, prints):
    desks = [desk_of(admin) for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        addresses = set(pool.map(lambda desk: desk.get(f"/admin/review/{prints}/?order=likely").url, desks))
    assert len(addresses) == 6


def test_a_claim_is_shown_to_colleagues_and_lapses_and_a_viewer_makes_none(colleague, quiet):
    queue, holder = f"/admin/review/{quiet.pk}/?order=id", colleague("reviewer")
    looked_at = desk_of(colleague("viewer")).get(queue).url
    assert desk_of(holder).get(queue).url == looked_at
    other = desk_of(colleague("reviewer"))
    assert other.get(queue).url != looked_at
    assert f"{holder} has this record open too" in other.get(looked_at).text
    Claim.objects.update(until=F("until") - timedelta(hours=1))
    assert other.get(queue).url == looked_at
