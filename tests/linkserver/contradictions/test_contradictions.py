import pytest

from linkserver.contradictions.chains import Said, contradictions
from linkserver.linking.models import Linkage
from tests.linkserver.serving import RIGHT
from tests.linkserver.settling import queries


def found(accepted, denied, linkage="ab"):
    """A record is its dataset's letter and a digit. A denial of a whole dataset is “no partner”."""

    def said(record, partner):
        key = int(partner, 36) if len(partner) > 1 else None
        return Said(int(record, 36), key, ord(record[0]), ord(partner[0]), 0)

    links = [said(*pair.split("=")[::way]) for pair in accepted.split() for way in (1, -1)]
    denials = [said(*pair.split("≠")) for pair in denied.split()]
    ours = set(map(ord, linkage))
    listed = contradictions(links, denials, lambda one: {one.record_dataset, one.partner_dataset} == ours)
    return [(len(one.chain), one.others) for one in listed]


@pytest.mark.parametrize(
    ("accepted", "denied", "linkage", "expected"),
    [
        ("a1=a2 a2=a3", "a1≠a3", "a", [(2, 0)]),
        ("a1=b1 b1=c1", "a1≠c1", "bc", [(2, 0)]),
        ("a1=b1 a1=b2 a2=b1 a2=b2 a3=b3", "a1≠b3 a3≠b2 a1≠a3", "ab", []),
        ("a1=b1 a1=b2 a2=b1", "a2≠b2", "ab", [(3, 0)]),
        ("a1=b1 b1=c1", "a1≠c", "ab", [(2, 0)]),
        ("a1=b1", "a1≠a a1≠c", "ab", []),
        ("a1=b1 b1=a2", "a1≠a", "a", [(2, 0)]),
        ("a1=b1 b1=b2 b2=b3", "b1≠b3", "ab", []),
        ("a1=a2 a2=a3 a3=a4 a2=a4 a7=a8 a8=a9", "a1≠a4 a1≠a3 a7≠a9", "a", [(2, 1), (2, 0)]),
    ],
    ids=[
        *("one dataset", "three datasets", "several impressions", "one impression left out", "no partner"),
        *("no partner, rightly", "no duplicate", "another linkage's", "one for each group"),
    ],
)
def test_only_a_denial_within_a_chain_contradicts(accepted, denied, linkage, expected):
    assert found(accepted, denied, linkage) == expected


def test_a_chain_through_three_collections_is_settled_from_any_of_its_linkages(api, pages, linked):
    first, third = Linkage.objects.get(pk=linked), api.upload(RIGHT.replace("\nb", "\nc"))["id"]
    second, closing = api.link(first.right_id, third), api.link(third, first.left_id)
    address, counts = f"/admin/linkage/{linked}/contradictions/", []
    for a, b, c, denial in ("0033", "b1", "c1", "related"), ("a2", "b2", "c2", "no_partner"):
        api.decide(linked, a, b, "accept")
        api.decide(second, b, c, "accept")
        api.decide(closing, c, a, denial)
        counts.append(queries(pages, address))
    assert counts == [8, 8]
    assert "in 2 places" in pages.get(f"/admin/linkage/{closing}/contradictions/count/").text

    def settle(step, verdict):
        sent = {"earlier": step.decision.pk, "seen": step.seen, "verdict": verdict}
        return pages.post(address, sent, follow=True)

    alone, related = pages.get(address).context["contradictions"]
    assert [str(step.partner) for step in alone.chain] == ["b2", "a2"]
    api.decide(closing, "c1", "0033", "reject")
    assert "Someone has decided" in settle(related.denial, "accept").text
    decisions = api.delete(f"linkages/{closing}/").json()["decisions"]
    assert api.delete(f"linkages/{closing}/?confirm={decisions}").status_code == 204
    [rejected] = settle(alone.denial, "undo").context["contradictions"]
    assert rejected.denial.decision.verdict == "reject"
    first.right.records.filter(source_id="b1").update(retired=True)
    assert pages.get(address).context["contradictions"] == []
