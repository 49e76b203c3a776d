"""Whatever later runs make of a pair, the output says what staff said."""

import json

import pytest

from linkserver.dashboard.services import SAMPLE
from tests.linkserver.serving import LEFT, RIGHT, duplicates

# The files, a pair that any run matches, and one that has nothing in common.
CASES = {
    "one language": ([LEFT, RIGHT], ("a3", "b3"), ("a5", "b6")),
    "duplicates": ([duplicates()[0] + "z,xyzzy\n"], ("a1", "b1"), ("a2", "z")),
    "two languages": (
        [(SAMPLE / "ja.csv").read_text("utf-8"), (SAMPLE / "en.csv").read_text("utf-8") + "E-999,Xyzzy,,,\n"],
        ("J-001", "E-102"),
        ("J-002", "E-999"),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_an_accepted_link_stays_and_a_rejected_one_never_returns(api, case):
    files, obvious, unlikely = CASES[case]
    datasets = [api.upload(text)["id"] for text in files]
    linkage = api.link(*datasets, top=1)
    proposed = api.links(linkage)
    assert proposed[obvious]["match"] and unlikely not in proposed
    api.decide(linkage, *obvious, "reject")
    api.decide(linkage, *unlikely, "accept")

    def check(linkage):
        links = api.links(linkage)
        assert (links[obvious]["status"], links[obvious]["match"]) == ("rejected", False)
        assert (links[unlikely]["status"], links[unlikely]["match"]) == ("accepted", True)
        lines = api.get(f"linkages/{linkage}/export/", format="jsonl", min_probability=0).text.splitlines()
        exported = {(row["left_id"], row["right_id"]) for row in map(json.loads, lines)}
        assert unlikely in exported and obvious not in exported

    check(linkage)
    for settings in ({"top": 3}, {"one_to_one": True}):
        assert api.wait(api.patch(f"linkages/{linkage}/", **settings).json()["job"])["status"] == "succeeded"
        check(linkage)
    check(api.link(*datasets, top=1))
