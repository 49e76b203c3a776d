import pytest
import requests

from linkserver.blobs.models import Blob
from linkserver.datasets.models import Dataset, Record
from linkserver.decisions.selectors import labels
from linkserver.jobs.models import Job
from linkserver.linking.models import Linkage
from linkserver.linking.selectors import active_runs
from tests.linkage_core.tables.test_formats import TABLE, excel, written
from tests.linkserver.holding import held
from tests.linkserver.serving import LEFT, eventually, file

# Its columns are in another order, `date` is gone and `medium` is new. b1 is retitled, b2 is gone and b7 is new.
NEWER = """artist,medium,title,id
Utagawa Hiroshige,print,Evening at Kanbara <b>,b1
Katsushika Hokusai,print,Ejiri in Suruga Province,b3
Kawase Hasui,print,Moon at Magome,b4
Utagawa Hiroshige,print,Night Snow at Kameyama,b5
Hashiguchi Goyo,print,Combing Her Hair,b6
Utagawa Hiroshige,print,The Plum Garden at Kameido,b7
"""


def send(api, endpoint, content, **fields):
    return requests.post(api.url + endpoint, fields, files={"file": ("newer.csv", content)}, headers=api.headers)


def compare(api, dataset, content):
    started = send(api, "reimports/", content, dataset=dataset).json()
    assert api.wait(started["job"])["status"] == "succeeded"
    return api.get(f"reimports/{started['id']}/").json()


def apply(api, reimport):
    assert api.wait(api.post(f"reimports/{reimport['id']}/apply/").json()["job"])["status"] == "succeeded"


def settle(linkage):
    eventually(lambda: not active_runs(linkage).exists())


def review_page(linkage, source_id):
    return f"/admin/review/{linkage.pk}/{linkage.left.records.get(source_id=source_id).pk}/"


@pytest.fixture
def linkage(linked):
    return Linkage.objects.get(pk=linked)


def test_a_newer_export_is_shown_first_and_then_keeps_records_and_decisions(api, linkage):
    for pair in ("0033", "b1"), ("a2", "b2"), ("a3", "b3"):
        api.decide(linkage.pk, *pair, "accept")
    records = Record.objects.filter(dataset=linkage.right_id).order_by("pk")
    before, links_before = list(records.values_list("pk", "source_id", "cells")), api.links(linkage.pk)

    reimport = compare(api, linkage.right_id, NEWER)
    assert (reimport["status"], reimport["flagged"]) == ("ready", 2)
    assert reimport["counts"] == {"added": 1, "changed": 1, "removed": 1, "unchanged": 4}
    assert reimport["column_changes"] == {"added": ["medium"], "dropped": ["date"], "renamed": []}
    changes = api.get("changes/", reimport=reimport["id"]).json()["results"]
    assert [(change["record_id"], change["kind"]) for change in changes] == [
        ("b1", "changed"),
        ("b2", "removed"),
        ("b7", "added"),
    ]
    assert changes[0]["differences"] == [
        {"column": "title", "before": "Kanbara: Night Snow", "after": "Evening at Kanbara <b>"}
    ]
    assert list(records.values_list("pk", "source_id", "cells")) == before

    apply(api, reimport)
    assert list(records.values_list("pk", "source_id"))[:6] == [row[:2] for row in before]
    assert [record.cells for record in records.filter(retired=True)] == [
        ["Utagawa Hiroshige", "", "Plum Garden, Kameido", "b2"]
    ]
    settle(linkage)
    links = api.links(linkage.pk)
    assert {pair: link["outdated"] for pair, link in links.items() if link["status"] == "accepted"} == {
        ("0033", "b1"): True,
        ("a2", "b2"): True,
        ("a3", "b3"): False,
    }
    assert sorted(labels(linkage.left, linkage.right)["pairs"]) == [("0033", "b1", True), ("a3", "b3", True)]
    assert links["a3", "b3"]["id"] == links_before["a3", "b3"]["id"]
    assert links["a2", "b7"]["rank"] == 1
    assert [pair for pair in links if pair[1] == "b2"] == [("a2", "b2")]
    assert api.post(f"reimports/{reimport['id']}/apply/").status_code == 409

    apply(api, compare(api, linkage.right_id, NEWER + 'Utagawa Hiroshige,print,"Plum Garden, Kameido",b2\n'))
    assert records.current().count() == records.count() == Dataset.objects.get(pk=linkage.right_id).record_count == 7


def test_reviewers_see_what_changed_and_clear_the_flag(api, pages, finish, linkage):
    api.decide(linkage.pk, "0033", "b1", "accept")
    api.decide(linkage.pk, "a2", None, "no_partner")
    newer = LEFT.replace("Night Snow", "Dawn <i>").replace("a2,", "a9,")
    job = finish(f"/admin/dataset/{linkage.left_id}/update/", file=file("newer.csv", newer))
    preview = pages.get(job.get_absolute_url(), HTTP_HX_REQUEST="true")["HX-Redirect"]
    assert "Dawn &lt;i&gt; at Kanbara" in pages.get(preview, {"kind": "changed"}).text
    finish(preview, apply="")
    settle(linkage)

    def flagged():
        return [str(line.record) for line in pages.get(linkage.get_absolute_url(), {"outdated": 1}).context["lines"]]

    assert flagged() == ["0033", "a2"]
    assert "a2" not in [str(line.record) for line in pages.get(linkage.get_absolute_url()).context["lines"]]
    assert "a2 was removed" in pages.get(review_page(linkage, "a2")).text
    shown = pages.get(review_page(linkage, "0033"))
    assert '<del class="ls-before">Night Snow at Kanbara</del>' in shown.text
    right = linkage.right.records.get(source_id="b1").pk
    pages.post(review_page(linkage, "0033"), {"verdict": "accept", "right": right, "seen": shown.context["sheet"].seen})
    assert flagged() == ["a2"]


def test_an_older_run_marks_no_words_and_one_under_way_is_started_again(api, pages, linkage):
    reimport = compare(api, linkage.right_id, "title,id\nEjiri in Suruga Province,b3\n")
    page, link = review_page(linkage, "a3"), api.links(linkage.pk)["a3", "b3"]["id"]
    assert "<mark" in pages.get(page).text
    with held("linking_nocandidate"):
        under_way = api.post("jobs/", kind="run", linkage=linkage.pk).json()["id"]
        eventually(lambda: linkage.runs.filter(job=under_way, started_at__isnull=False).exists())
        apply(api, reimport)
        assert api.wait(under_way)["status"] == "cancelled"
        assert api.get(f"links/{link}/").json()["evidence"] == []
    settle(linkage)
    assert "<mark" in pages.get(page, {"run": linkage.run_id}).text
    assert {right for _, right in api.links(linkage.pk)} == {"b3"}

    Linkage.objects.filter(pk=linkage.pk).update(run=linkage.run_id)  # as it was until the new run ended
    older = pages.get(page).text
    assert "<mark" not in older and "before a dataset was updated" in older


def test_a_bad_discarded_or_replaced_export_leaves_the_dataset_alone(api):
    dataset = api.upload(LEFT)
    api.wait(dataset["job"])
    stored = api.get(f"datasets/{dataset['id']}/").json()
    bad = send(api, "reimports/", "title\nSnow\n", dataset=dataset["id"]).json()
    assert "lacks the column “id”" in api.wait(bad["job"])["error"]
    assert not Blob.objects.filter(pk=Job.objects.get(pk=bad["job"]).arguments["upload"]).exists()
    replaced, discarded = compare(api, dataset["id"], NEWER), compare(api, dataset["id"], NEWER)
    assert api.post(f"reimports/{replaced['id']}/apply/").status_code == 404
    assert requests.delete(f"{api.url}reimports/{discarded['id']}/", headers=api.headers).status_code == 204
    assert api.get("reimports/", dataset=dataset["id"]).json()["results"] == []
    assert api.get(f"datasets/{dataset['id']}/").json() == stored
    compare(api, dataset["id"], NEWER)
    assert requests.delete(f"{api.url}datasets/{dataset['id']}/", headers=api.headers).status_code == 204


def test_updating_needs_the_permission_to_change_datasets(colleague, api_for, api, pages, linkage):
    reimport = compare(api, linkage.right_id, NEWER)
    preview, viewer = f"/admin/update/{reimport['id']}/", colleague("viewer")
    pages.force_login(viewer)
    reader = api_for(viewer)
    assert "Apply these changes" not in pages.get(preview).text
    refused = [
        pages.get(f"/admin/dataset/{linkage.right_id}/update/"),
        pages.post(preview, {"apply": ""}),
        pages.post(preview, {"discard": ""}),
        reader.post(f"reimports/{reimport['id']}/apply/"),
        send(reader, "reimports/", NEWER, dataset=linkage.right_id),
    ]
    assert {answer.status_code for answer in refused} == {403}


def test_an_upload_names_its_sheets_and_takes_the_readers_options(api):
    workbook = written(excel(prints=TABLE, paintings=TABLE[:3]))
    assert "prints, paintings" in api.wait(api.upload(workbook)["job"])["error"]

    dataset = send(api, "datasets/", workbook, sheet="prints", id_column="作品名", roles=["絵師=ignored"]).json()
    api.wait(dataset["job"])
    stored = api.get(f"datasets/{dataset['id']}/").json()
    assert (stored["roles"][1], stored["roles"][3], stored["layout"]["sheet"]) == ("id", "ignored", "prints")
    assert send(api, "datasets/", LEFT, separator="tabs").status_code == 400
