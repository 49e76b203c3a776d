import pytest

from linkserver.datasets.models import Record
from linkserver.linking.clusters import Membership, numbered
from tests.linkserver.serving import LEFT, RIGHT

BEFORE = {
    record: Membership(number, True) for number, records in {1: (1, 2), 2: (3, 4, 5)}.items() for record in records
}


def members(api, linkage):
    return [cluster["records"] for cluster in api.get("clusters/", linkage=linkage).json()["results"]]


@pytest.mark.parametrize(
    ("groups", "numbers"),
    [
        ([[3, 4, 5], [1, 2]], [2, 1]),
        ([[8, 9], [1, 2, 7]], [6, 1]),
        ([[1, 2, 3, 4, 5]], [2]),
        ([[3, 9], [4, 5]], [6, 2]),
    ],
    ids=["reordered", "new and grown", "merged", "split"],
)
def test_a_number_stays_with_most_of_its_records_and_none_is_given_twice(groups, numbers):
    assert numbered(groups, BEFORE, last_number=5) == numbers


def test_clusters_keep_their_ids_through_decisions_and_reruns(api, pages, finish):
    linkage = api.link(api.upload(LEFT + RIGHT.partition("\n")[2])["id"])

    def clusters_after(*verdicts):
        for verdict in verdicts:
            api.decide(linkage, *verdict)
        finish(f"/admin/linking/linkage/{linkage}/change/")
        page, found = {"next": f"clusters/?linkage={linkage}&limit=2"}, {}
        while page["next"]:
            page = api.get(page["next"]).json()
            found |= {tuple(cluster["records"]): cluster["id"] for cluster in page["results"]}
        return found

    first = clusters_after(("0033", "b1", "accept"), ("a2", "b2", "accept"), ("a3", "b3", "accept"))
    assert {("0033", "b1"), ("a2", "b2"), ("a3", "b3")} <= set(first)
    second = clusters_after(("0033", "b1", "reject"), ("a5", "b6", "accept"))
    assert ("0033", "b1") not in second and second["a3", "b3"] == first["a3", "b3"]
    assert second["a5", "b6"] > max(first.values())
    assert clusters_after(("0033", "b1", "accept"))["0033", "b1"] == first["0033", "b1"]

    page = pages.get(f"/admin/linkage/{linkage}/clusters/", {"q": "Suruga"})
    assert [number for number, _ in page.context["clusters"]] == [first["a3", "b3"]]


def test_related_records_share_no_cluster(api, finish):
    linkage = api.link(api.upload(LEFT + RIGHT.partition("\n")[2])["id"])
    assert ["a3", "b3"] in members(api, linkage)
    api.decide(linkage, "b3", "a3", "related")
    # No run compares the last two, but their partners would join them.
    for verdict in ("a5", "b6", "accept"), ("a2", "b6", "accept"), ("a2", "b2", "undo"), ("a5", "b2", "related"):
        api.decide(linkage, *verdict)
    finish(f"/admin/linking/linkage/{linkage}/change/")
    found = members(api, linkage)
    assert ["a2", "a5", "b6"] in found and ["a3", "b3"] not in found


def test_a_retired_record_leaves_its_cluster_before_the_next_run(api):
    dataset = api.upload(LEFT + RIGHT.partition("\n")[2] + "c3,Ejiri in Suruga Province,Katsushika Hokusai,1831\n")[
        "id"
    ]
    linkage = api.link(dataset)
    for retired, remaining in ("c3", [["a3", "b3"]]), ("b3", []):
        Record.objects.filter(dataset=dataset, source_id=retired).update(retired=True)
        assert [records for records in members(api, linkage) if "a3" in records] == remaining


def test_two_datasets_have_no_clusters(api, linked):
    assert api.get("clusters/", linkage=linked).status_code == 400
