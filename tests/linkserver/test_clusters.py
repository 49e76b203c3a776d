import pytest

from linkserver.linking.clusters import Membership, numbered
from tests.linkserver.serving import LEFT, RIGHT

BEFORE = {
    record: Membership(number, True) for number, records in {1: (1, 2), 2: (3, 4, 5)}.items() for record in records
}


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


def test_two_datasets_have_no_clusters(api, linked):
    assert api.get("clusters/", linkage=linked).status_code == 400
