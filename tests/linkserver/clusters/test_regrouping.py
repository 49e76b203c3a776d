from datetime import timedelta

import pytest
from django.utils import timezone

from linkage_core.errors import InputError
from linkserver.clusters import selectors, services
from linkserver.decisions.batches import Entry, append_entries
from linkserver.decisions.selectors import labels
from linkserver.linking.models import Linkage
from tests.linkserver.settling import queries, rerun, triplets


class Clusters:
    def __init__(self, api, user):
        self.api, self.user, self.linkage = api, user, triplets(api)
        self.keys = dict(self.linkage.left.records.values_list("source_id", "pk"))

    def seen(self, ids):
        keys = [self.keys[id_] for id_ in ids.split()]
        return self.user, self.linkage, keys, selectors.fingerprint(selectors.groups_of(self.linkage, keys))

    def of(self, id_):
        listed = self.api.rows("clusters/", linkage=self.linkage.pk)
        return next((" ".join(cluster["records"]) for cluster in listed if id_ in cluster["records"]), None)

    def labels(self):
        return {name: sorted(said) for name, said in labels(self.linkage.left, self.linkage.left).items()}


@pytest.fixture
def clusters(api, admin):
    return Clusters(api, admin)


def test_splits_and_merges_show_at_once_and_hold_through_a_rerun(api, pages, clusters):
    services.split_cluster(*clusters.seen("c0"))
    services.merge_clusters(*clusters.seen("b1 c2"))
    services.merge_clusters(*clusters.seen("a3 a4"))
    services.split_cluster(*clusters.seen("b3 a4"))
    expected = ["a0 b0", None, "a1 a2 b1 b2 c1 c2", "a3 b4 c3 c4", "a4 b3"]
    assert [clusters.of(id_) for id_ in ("a0", "c0", "a1", "a3", "a4")] == expected
    rerun(api, clusters.linkage)
    assert clusters.linkage.run.labels["pairs"] == []
    assert [clusters.of(id_) for id_ in ("a0", "c0", "a1", "a3", "a4")] == expected

    address, keys = f"/admin/linkage/{clusters.linkage.pk}/clusters/", clusters.keys
    assert queries(pages, address) == 6
    assert [queries(pages, f"{address}of/{keys[id_]}/?q=a9") for id_ in ("a0", "a1")] == [12, 12]
    assert queries(pages, f"{address}merge/?record={keys['a3']}&record={keys['a4']}") == 9


def test_an_undo_puts_back_what_stood_and_spares_later_decisions(api, admin, clusters):
    key, dataset = clusters.linkage.pk, clusters.linkage.left_id
    api.decide(key, "a0", "c0", "accept", note="One plate")
    api.decide(key, "a1", None, "no_partner")
    api.decide(key, "b0", "b1", "related")
    unseen = Entry(clusters.keys["b0"], clusters.keys["c0"], dataset, dataset, "accept", "0" * 32, "bulk")
    append_entries(admin, [unseen])
    before = clusters.labels()

    split = services.split_cluster(*clusters.seen("c0"))
    merge = services.merge_clusters(*clusters.seen("a0 c0 a1 b1"))
    assert {label for *_, label in clusters.labels()["unseen"]} == {True}
    assert clusters.labels()["no_partner"] == clusters.labels()["related"] == []
    with pytest.raises(InputError, match="left to undo"):
        services.undo_regrouping(admin, split)
    services.undo_regrouping(admin, merge)
    services.undo_regrouping(admin, split)
    assert clusters.labels() == before and clusters.of("c0") == "a0 b0 c0"

    split = services.split_cluster(*clusters.seen("c2"))
    api.decide(key, "a2", "c2", "related")
    services.undo_regrouping(admin, split)
    assert clusters.labels() == before | {"related": [("a2", "c2"), ("b0", "b1")]}


def test_a_stale_page_or_an_earlier_run_changes_nothing(api, clusters):
    split, merge = clusters.seen("c0"), clusters.seen("a0 a1")
    api.decide(clusters.linkage.pk, "a0", "c0", "accept")
    for act, stale in (services.split_cluster, split), (services.merge_clusters, merge):
        with pytest.raises(InputError, match="have changed"):
            act(*stale)
    with pytest.raises(InputError, match="leave at least one"):
        services.split_cluster(*clusters.seen("a0 b0 c0"))

    api.decide(clusters.linkage.pk, "a1", None, "no_partner")
    Linkage.objects.filter(pk=clusters.linkage.pk).update(regrouped_at=timezone.now() + timedelta(hours=1))
    rerun(api, clusters.linkage)
    assert clusters.of("a1") == "a1 b1 c1"
