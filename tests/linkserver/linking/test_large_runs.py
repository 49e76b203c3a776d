"""Summaries and stretches, on a small linkage that is treated as a large one, give what reading every link would."""

import random
from uuid import uuid4

import numpy as np
import pytest
from django.test import Client

from linkserver.bulk.selectors import histogram, past_batches
from linkserver.decisions.batches import Entry, append_entries
from linkserver.decisions.models import BatchKind, Verdict
from linkserver.decisions.services import append_decision
from linkserver.linking import counts, link_orders, stretches, summaries
from linkserver.linking.models import Linkage, Score, Stretch, Summary
from linkserver.linking.storing import list_decided_pairs
from linkserver.linking.tally import Tally
from linkserver.review.filters import Filters
from linkserver.review.orders import upcoming
from tests.linkserver.settling import titles, triplets, twins

QUERIES = [
    {},
    {"status": "proposed"},
    {"status": "accepted"},
    {"match": True},
    {"match": False},
    {"max_probability": 0.001},
    {"min_probability": 0.02, "max_probability": 0.05},
]


def decide_at_random(chance, admin, linkage, count):
    """No refit follows."""
    left, right = (list(dataset.records.order_by("pk")) for dataset in (linkage.left, linkage.other))
    for score in chance.sample(list(linkage.run.scores.order_by("left", "rank")), count):
        own, partner = chance.choice([(score.left, score.right), (score.right, score.left), (left[0], right[count])])
        append_decision(admin, own, partner.dataset, partner, chance.choice(list(Verdict)), None, "")
    list_decided_pairs(linkage)


def shown(linkage):
    tally = Tally(linkage)
    filters = [Filters(order, show) for order in ("likely", "id") for show in ("open", "decided")]
    queues = [list(upcoming(linkage, one, None, []))[:20] for one in filters]
    return tally.reviewed, tally.accepted, histogram(linkage), past_batches(linkage), queues


@pytest.mark.parametrize("link", [twins, triplets])
def test_summaries_follow_decisions(api, admin, monkeypatch, link):
    linkage, chance = link(api), random.Random(0)
    said = linkage.left_id, linkage.other.pk, Verdict.ACCEPT, uuid4(), BatchKind.BULK
    matches = linkage.run.scores.filter(match=True).order_by("left", "rank").values_list("left", "right")
    append_entries(admin, [Entry(*pair, *said) for pair in matches[:30]])
    assert past_batches(linkage)[0].in_force == 30
    monkeypatch.setattr(summaries, "MOST_BEHIND", 15)
    made = set()
    for _ in range(6):
        expected = shown(linkage)
        with monkeypatch.context() as large:
            large.setattr(summaries, "WORTH_KEEPING", 1)
            assert shown(linkage) == expected
        made.add(Summary.objects.get(run=linkage.run, name="reviewed").last_decision)
        decide_at_random(chance, admin, linkage, 8)
    assert 1 < len(made) < 6


def test_every_order_and_filter_lists_each_link_once(api, admin, monkeypatch):
    linkage, chance, client = twins(api, 20), random.Random(0), Client(headers=api.headers)
    scores = list(linkage.run.scores.order_by("left", "rank"))
    for score in scores:
        score.probability = chance.choice([0, 0, 0.001, 0.1, 0.29, 0.5, 0.95, 1, chance.random() / 10, chance.random()])
    Score.objects.bulk_update(scores, ["probability"])
    for module, name in (summaries, "WORTH_KEEPING"), (counts, "LARGE"), (stretches, "LENGTH"), (link_orders, "FEW"):
        monkeypatch.setattr(module, name, 4)
    counts.prepare_for_reading(linkage.run, *np.array(linkage.run.scores.values_list("left", "probability")).T)
    decide_at_random(chance, admin, linkage, 15)
    left = linkage.left.records.order_by("pk").first()
    for partner in linkage.right.records.exclude(pk__in=linkage.run.scores.filter(left=left).values("right")):
        append_decision(admin, left, linkage.right, partner, Verdict.REJECT, None, "")
    list_decided_pairs(linkage)
    everything = list(api.rows("links/", linkage=linkage.pk))
    assert len(everything) > len(scores)

    def listed(**query):
        page = {"next": "/api/v1/links/"}
        query |= {"linkage": linkage.pk, "limit": 5}
        while page["next"]:
            page, query = client.get(page["next"], query).json(), {}
            yield from page["results"]

    for query in QUERIES:
        expected = [
            link
            for link in everything
            if query.get("min_probability", 0) <= link["probability"] <= query.get("max_probability", 1)
            and all(link[name] == query.get(name, link[name]) for name in ("status", "match"))
        ]
        assert list(listed(**query)) == expected != []
        assert list(listed(**query, order="probability")) == sorted(expected, key=lambda link: -link["probability"])


def test_a_large_run_is_published_ready_to_read(api):
    rows = "".join(f"{at},{title}\n" for at, title in enumerate(titles(counts.LARGE)))
    left, right = (api.upload(f"id,title\n{content}")["id"] for content in (rows, rows[: rows.index("\n20,")]))
    run = Linkage.objects.get(pk=api.link(left, right)).run
    assert Summary.objects.filter(run=run, name="likely").exists()
    assert Stretch.objects.filter(run=run).count() > 1
    by_record = list(api.rows("links/", linkage=run.linkage_id, limit=10_000))
    by_probability = api.get("links/", linkage=run.linkage_id, order="probability", limit=500).json()["results"]
    assert by_probability == sorted(by_record, key=lambda link: -link["probability"])[:500]
    api.delete(f"linkages/{run.linkage_id}/")
    assert not Stretch.objects.filter(run=run.pk).exists()
