"""The shortcuts that keep a large run quick to read give what reading every link would."""

from collections import Counter

from django.utils.timezone import now

from linkserver.bulk.selectors import histogram
from linkserver.decisions.models import Verdict
from linkserver.decisions.services import append_decision
from linkserver.linking.counts import counts_of
from linkserver.linking.selectors import likely_links
from linkserver.linking.storing import list_decided_pairs
from tests.linkserver.settling import twins


def test_counts_and_filters_follow_decisions_from_either_side_and_retired_records(api, admin):
    linkage = twins(api, 12)
    records = {str(record): record for dataset in (linkage.left, linkage.right) for record in dataset.records.all()}
    assert linkage.run.counts["matched"] == sum(histogram(linkage).values()) == 12
    linkage.run.scores.filter(left=records["a0"]).delete()
    linkage.runs.update(counts=None)
    assert counts_of(linkage)["matched"] == 11

    since = now()
    for own, partner, verdict in (  # and no refit follows
        ("a0", "b0", Verdict.ACCEPT),
        ("a1", "b1", Verdict.RELATED),
        ("b2", "a2", Verdict.REJECT),
        ("a3", None, Verdict.NO_PARTNER),
        ("b4", None, Verdict.NO_PARTNER),
        ("a5", "b5", Verdict.UNDO),
    ):
        among = linkage.right if own < "b" else linkage.left
        append_decision(admin, records[own], among, records.get(partner), verdict, None, "")
    list_decided_pairs(linkage)
    linkage.left.records.filter(source_id="a6").update(retired=True)
    linkage.right.records.filter(source_id="b7").update(retired=True)

    assert counts_of(linkage)["matched"] == 12
    counted = Counter(likely_links(linkage).values_list("percent", flat=True))
    assert +Counter(histogram(linkage)) == counted
    assert counted.total() == 5
    links = api.links(linkage.pk)
    for status in "accepted", "related", "rejected":
        expected = {pair for pair, link in links.items() if link["status"] == status}
        assert set(api.links(linkage.pk, status=status)) == expected != set()
    decided = {pair for pair, link in links.items() if link["decision"]}
    assert set(api.links(linkage.pk, changed_since=since.isoformat())) == decided >= {("a4", "b4"), ("a5", "b5")}
