import io
import os
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from linkserver.blobs import storage
from linkserver.blobs.models import Blob
from linkserver.embeddings.services import add_corpus
from linkserver.jobs.models import Chunk, Job, LogEntry
from linkserver.jobs.pruning import prune
from linkserver.linking.models import Linkage, Score
from tests.linkserver.holding import held
from tests.linkserver.serving import LEFT, eventually, file

LONG_AGO = timezone.now() - timedelta(days=365)


def refit(api, linkage, *decision):
    before = Linkage.objects.get(pk=linkage).run_id
    api.decide(linkage, *decision)
    Job.objects.filter(arguments__linkage=linkage).update(not_before=None)
    eventually(lambda: Linkage.objects.get(pk=linkage).run_id != before)


def test_a_days_reviewing_leaves_one_run_and_what_the_next_refit_needs(api, linked):
    refit(api, linked, "a3", "b3", "reject")
    refit(api, linked, "a5", "b6", "accept")
    linkage, jobs = Linkage.objects.get(pk=linked), Job.objects.filter(arguments__linkage=linked).order_by("pk")
    (first, replaced, last), links = jobs.values_list("pk", flat=True), api.links(linked)
    runs = list(linkage.runs.values_list("pk", flat=True))
    prune()
    assert (linkage.runs.count(), jobs.count()) == (3, 3)

    linkage.runs.update(kept_until=LONG_AGO)
    jobs.update(ended_at=LONG_AGO)
    prune()
    assert set(Score.objects.filter(run__in=runs).values_list("run", flat=True)) == {linkage.run_id}
    assert list(jobs.values_list("pk", flat=True)) == [first, last]  # the first holds the alignments
    assert not Chunk.objects.filter(job=replaced).exists() and not LogEntry.objects.filter(job=replaced).exists()
    assert api.links(linked) == links
    assert len(list(api.rows("decisions/", linkage=linked))) == 2

    refit(api, linked, "a2", "b2", "accept")
    assert Linkage.objects.get(pk=linked).run.features_job_id == first


def test_a_failed_latest_run_stays_beside_the_one_in_view(api, linked):
    Linkage.objects.filter(pk=linked).update(settings={"method": "guesswork"})
    failed = [api.wait(api.post("jobs/", kind="run", linkage=linked).json()["id"])["id"] for _ in range(2)]
    linkage = Linkage.objects.get(pk=linked)
    prune()
    assert set(linkage.runs.values_list("job", flat=True)) == {linkage.run.job_id, failed[1]}


def test_a_job_stays_for_as_long_as_its_dataset(api):
    dataset = api.upload(LEFT)
    api.wait(dataset["job"])
    job = Job.objects.filter(pk=dataset["job"])
    job.update(ended_at=LONG_AGO)
    prune()
    assert job.exists()
    assert api.delete(f"datasets/{dataset['id']}/").status_code == 204
    prune()
    assert not job.exists()


def test_only_blobs_that_nothing_needs_go_with_their_copies_on_disk(api, admin):
    orphan, recent = storage.store(io.BytesIO(b"an orphan")), storage.store(io.BytesIO(b"just stored"))
    corpus = add_corpus(admin, "words", file("words.txt", "some words"))
    copies = [storage.cached_path(blob) for blob in (orphan, recent, corpus.blob)]
    draft = settings.HOME.cache / "left by a killed worker"
    draft.mkdir()
    os.utime(draft, (0, 0))
    with held("jobs_logentry"):
        dataset = api.upload(LEFT)
        Blob.objects.exclude(pk=recent.pk).update(created_at=LONG_AGO)
        others = set(Blob.objects.filter(pk__gt=orphan.pk))
        prune()
        assert set(Blob.objects.filter(pk__gte=orphan.pk)) == others
    assert api.wait(dataset["job"])["status"] == "succeeded"
    assert [path.exists() for path in (*copies, draft)] == [False, True, True, False]
