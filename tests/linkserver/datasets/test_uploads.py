"""The preview's hard cases. The browser tests have the usual ones."""

import json
from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from linkserver.blobs.models import Blob
from linkserver.datasets.models import Dataset, Upload
from linkserver.jobs.models import Job
from linkserver.jobs.pruning import prune
from linkserver.linking.models import Linkage
from tests.linkserver.serving import LEFT, RIGHT, file

LONG = "".join(f"{number},Snow {number},{'x' * 1000}\n" for number in range(2500))  # past what a request reads


def uploaded(pages, content):
    answer = pages.post("/admin/datasets/dataset/add/", {"file": file("prints.csv", content)})
    return Upload.objects.get(pk=answer.url.split("/")[-2])


def send(pages, upload, **fields):
    answer = pages.post(upload.get_absolute_url(), {"name": "prints"} | fields)
    assert answer.status_code == 302, answer.context["error"] or answer.context["form"].errors
    return answer.url


def test_a_problem_beyond_the_start_is_listed_and_corrected_without_another_upload(api, pages):
    upload = uploaded(pages, f"id,title,note\n{LONG}7,Rain,\n8,Moon,\n")
    assert (upload.job, upload.preview["record_count"], upload.preview["problems"]["count"]) == (None, None, 0)

    failed = send(pages, upload, confirm="")
    assert "Row 2502 repeats" in api.wait(failed.split("/")[-3])["error"]
    assert pages.get(failed).context["onward"] == upload.get_absolute_url()
    upload.refresh_from_db()
    api.wait(upload.job_id)
    assert pages.get(upload.get_absolute_url()).context["problems"]["rows"] == [2502, 2503]
    assert send(pages, upload, confirm="") == upload.get_absolute_url()

    send(pages, upload, id_column="title")
    upload.refresh_from_db()
    api.wait(upload.job_id)
    job = api.wait(send(pages, upload, id_column="title", confirm="").split("/")[-3])
    assert Dataset.objects.get(job=job["id"]).record_count == 2502
    assert not Blob.objects.filter(pk=upload.blob_id).exists()


def test_a_large_document_is_previewed_by_a_job_that_a_change_of_role_does_not_repeat(api, pages):
    upload = uploaded(pages, json.dumps([{"title": f"Snow {n}", "note": "x" * 1000} for n in range(2500)], indent=1))
    api.wait(upload.job_id)
    assert "2,500 records" in pages.get(upload.get_absolute_url()).text
    send(pages, upload, **{"role-note": "ignored"})
    assert Upload.objects.get(pk=upload.pk).job == upload.job
    assert pages.get(upload.get_absolute_url()).context["form"].roles == {"title": "title", "note": "ignored"}


def test_a_viewer_who_follows_the_job_is_not_sent_to_a_preview_that_they_may_not_see(api, pages, colleague):
    upload = uploaded(pages, json.dumps([{"title": "x" * 1000}] * 2500, indent=1))
    api.wait(upload.job_id)
    job, following = upload.job.get_absolute_url(), {"HX-Request": "true"}
    assert pages.get(job, headers=following)["HX-Redirect"] == upload.get_absolute_url()
    pages.force_login(colleague("viewer"))
    assert pages.get(upload.get_absolute_url()).status_code == 403
    assert pages.get(job, headers=following)["HX-Redirect"] == job
    assert upload.get_absolute_url() not in pages.get(job).text


def test_confirming_along_with_a_new_layout_shows_it_first(pages):
    upload = uploaded(pages, LEFT)
    assert send(pages, upload, header_row=0, confirm="") == upload.get_absolute_url()
    assert not Job.objects.filter(arguments__upload=upload.blob_id).exists()


def test_a_file_is_imported_once_and_can_be_discarded(api, pages):
    upload, spare = uploaded(pages, LEFT), uploaded(pages, "")
    job = send(pages, upload, confirm="")
    send(pages, upload, confirm="")
    api.wait(job.split("/")[-3])
    assert Job.objects.filter(arguments__upload=upload.blob_id).count() == 1

    assert "The file is empty" in pages.get(spare.get_absolute_url()).text
    send(pages, spare, discard="")
    assert not Blob.objects.filter(pk=spare.blob_id).exists()


def test_an_abandoned_upload_is_cleaned_up(pages):
    old, recent = uploaded(pages, LEFT), uploaded(pages, LEFT)
    Upload.objects.filter(pk=old.pk).update(changed_at=timezone.now() - timedelta(days=8))
    prune()
    assert [blob.pk for blob in Blob.objects.filter(pk__in=[old.blob_id, recent.blob_id])] == [recent.blob_id]
    assert pages.get(old.get_absolute_url()).url == "/admin/datasets/dataset/"


def test_correcting_a_role_runs_the_linkages_again_and_keeps_the_decisions(api, pages, linked):
    linkage = Linkage.objects.get(pk=linked)
    address, runs = f"/admin/dataset/{linkage.left_id}/columns/", linkage.runs.order_by("pk")
    pages.post(address, {"name": "Renamed", "page_column": "date"})
    dataset = Dataset.objects.get(pk=linkage.left_id)
    assert (dataset.name, dataset.page_column, runs.count()) == ("Renamed", "date", 1)

    api.decide(linked, "0033", "b1", "accept")
    pages.post(address, {"name": "Renamed", "role-artist": "ignored", "role-id": "title"})
    assert Dataset.objects.get(pk=dataset.pk).roles == ["id", "title", "ignored", "date"]
    assert api.wait(runs.last().job_id)["status"] == "succeeded"
    assert runs.last().fingerprint != linkage.run.fingerprint
    assert api.links(linked)["0033", "b1"]["status"] == "accepted"

    api.wait(api.send("reimports/", LEFT, dataset=dataset.pk).json()["job"])
    assert "A newer export is waiting" in pages.post(address, {"name": "Renamed", "role-artist": "artist"}).text


def test_pages_make_a_fixed_number_of_queries(api, pages, linked):
    def count(address):
        with CaptureQueriesContext(connection) as queries:
            assert pages.get(address).status_code == 200
        return len(queries)

    dataset = api.upload("id,title,image\n" + "".join(f"{n},Snow,https://m.example/{n}.png\n" for n in range(60)))
    api.wait(dataset["job"])
    expected = {
        "/admin/": 10,
        f"/admin/progress/{linked}/": 8,
        uploaded(pages, RIGHT).get_absolute_url(): 3,
        f"/admin/datasets/dataset/{dataset['id']}/change/?q=snow": 5,
        f"/admin/dataset/{dataset['id']}/columns/": 4,
        f"/admin/dataset/{dataset['id']}/pictures/": 4,
        f"/admin/jobs/job/{dataset['job']}/change/": 9,
        "/admin/linking/linkage/add/": 7,
    }
    assert {address: count(address) for address in expected} == expected
