"""Bulk acceptance, contradictions, clusters and a record's page."""

from playwright.sync_api import expect

from linkserver.bulk.selectors import open_acceptance, sample
from linkserver.decisions.models import Verdict
from linkserver.review.services import decide
from tests.linkserver.settling import triplets, twins


def test_links_are_accepted_in_bulk_after_a_sample_and_undone(page, accessible, api, admin):
    linkage = twins(api)
    page.goto(linkage.get_absolute_url())
    page.get_by_role("link", name="Accept in bulk").click()
    page.locator(".histogram > div").nth(10).click()
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_text("60 undecided links are at least 59% likely.")).to_be_visible()
    accessible(page)
    page.get_by_role("button", name="Check a sample").click()
    for key, checked in zip("arue", (0, 1, 2, 1), strict=True):
        expect(page.get_by_text(f"{checked} of 50 checked")).to_be_visible()
        page.wait_for_load_state()
        page.keyboard.press(key)
    expect(page.get_by_text("2 of 50 checked")).to_be_visible()
    accessible(page)

    *answered, _ = sample(open_acceptance(linkage))
    assert [link.status for link in answered[:3]] == ["accepted", "related", "proposed"]
    for link in answered[2:]:
        decide(admin, linkage, link.left, link.right, Verdict.ACCEPT)
    page.reload()
    page.keyboard.press("a")
    expect(page.get_by_text("49 of 50 were right")).to_be_visible()
    expect(page.get_by_text("between 80 and 100 of every 100 are right")).to_be_visible()
    accessible(page)
    page.get_by_role("button", name="Accept the remaining 10").click()
    page.get_by_role("link", name="Undo the batch").click()
    assert len(api.links(linkage.pk, status="accepted")) == 59
    page.get_by_role("button", name="Undo the batch").click()
    expect(page.get_by_text("No longer in force")).to_be_visible()
    assert len(api.links(linkage.pk, status="accepted")) == 49


def test_a_contradiction_is_counted_shown_and_settled(page, accessible, api):
    linkage = triplets(api)
    for said in ("a0", "b0", "accept"), ("b0", "a1", "accept"), ("a0", "a1", "reject"):
        api.decide(linkage.pk, *said, note=f"Said {said[2]}")
    page.goto(linkage.get_absolute_url())
    expect(page.get_by_text("contradict each other in 1 place")).to_be_visible()
    page.get_by_role("link", name="Settle them").click()
    expect(page.get_by_role("form", name="a0 ↔ a1")).to_contain_text("Said reject")
    accessible(page)
    page.get_by_role("form", name="b0 ↔ a1").get_by_role("button", name="Reject").click()
    expect(page.get_by_text("No decisions contradict each other")).to_be_visible()
    assert api.links(linkage.pk)["a1", "b0"]["status"] == "rejected"


def test_from_a_records_page_its_cluster_is_split_merged_and_put_back(page, accessible, api):
    linkage = triplets(api)
    page.goto(f"/admin/record/{linkage.left.records.get(source_id='a0').pk}/")
    expect(page.get_by_text("Likely match")).to_have_count(2)
    accessible(page)
    page.get_by_role("link", name="Cluster 1 (3 records)").click()
    page.get_by_role("checkbox", name="c0").check()
    accessible(page)
    page.get_by_role("button", name="Split off").click()
    expect(page.get_by_role("heading", name="Cluster 1 (2 records)")).to_be_visible()

    page.get_by_role("searchbox").fill("c0")
    page.keyboard.press("Enter")
    page.wait_for_url("**q=c0")
    page.get_by_role("link", name="Merge…").click()
    expect(page.get_by_text("replaces 2 decisions")).to_be_visible()
    accessible(page)
    page.get_by_role("button", name="Merge them").click()
    expect(page.get_by_role("heading", name="Cluster 1 (3 records)")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", name="Cluster 1 (2 records)")).to_be_visible()

    page.get_by_role("link", name="Clusters").click()
    for number in 2, 3:
        page.get_by_role("checkbox", name=f"Cluster {number} (").check()
    accessible(page)
    page.get_by_role("button", name="Merge the chosen clusters").click()
    page.get_by_role("button", name="Merge them").click()
    expect(page.get_by_role("heading", name="(6 records)")).to_be_visible()
