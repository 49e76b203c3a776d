import random
from datetime import timedelta

import numpy as np
import pytest
from django.conf import settings
from django.utils import timezone

from linkage_core import link
from linkage_core.tables.limits import MAX_CELL_LENGTH
from linkserver.blobs.models import Blob
from linkserver.dashboard.services import SAMPLE
from linkserver.jobs import outputs
from linkserver.jobs.pruning import prune
from linkserver.linking.evidence import pack, unpack
from linkserver.linking.models import Linkage, Score
from linkserver.linking.services import run_again
from tests.linkserver.serving import LEFT, RIGHT


def many_records():
    """More than one chunk of every stage that has several, with some records twice."""
    generator = random.Random(0)
    words = ["".join(generator.choices("abcdefghijklmnop", k=7)) for _ in range(4000)]
    titles = [" ".join(generator.sample(words, 4)) for _ in range(2000)]
    return "id,title\n" + "".join(f"r{n},{title}\n" for n, title in enumerate(titles + titles[::20]))


@pytest.mark.parametrize(
    "texts",
    [[LEFT, RIGHT], [(SAMPLE / name).read_text("utf-8") for name in ("ja.csv", "en.csv")], [many_records()]],
    ids=["one language", "two languages", "duplicates in chunks"],
)
def test_the_server_finds_what_the_library_finds(api, tmp_path, texts):
    linkage = api.link(*(api.upload(text)["id"] for text in texts))
    paths = [tmp_path / f"{number}.csv" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, "utf-8")
    expected = {(found.left_id, found.right_id): found for found in link(*paths)}

    served = api.links(linkage)
    assert any(found.match for found in expected.values())
    assert {pair: (row["rank"], row["probability"], row["match"], row["ask"]) for pair, row in served.items()} == {
        pair: found[2:6] for pair, found in expected.items()
    }
    owner = Linkage.objects.get(pk=linkage)
    stored = Score.objects.filter(run__linkage=linkage).select_related("left", "right")
    assert {(str(score.left), str(score.right)): score.aligned_terms(owner) for score in stored} == {
        pair: found.evidence for pair, found in expected.items()
    }


def test_evidence_is_packed_without_loss_even_in_the_longest_cell():
    rows = np.array([[0, 0, 0, 1, 0, 0, 1, 0], [2, 1, 0xD800, 0xDC00, 0, 200, MAX_CELL_LENGTH, 4]])
    _, empty, long = pack(rows[rows[:, 0] < 3], 3)
    assert unpack(empty, "ab", "c") == []
    assert unpack(long, "ab", "c") == [("b", 0xD800, 0xDC00, "c", 200, MAX_CELL_LENGTH, "reading")]


def test_a_record_without_candidates_is_shown_with_the_reason(pages, linked):
    page = pages.get(f"/admin/linking/linkage/{linked}/change/?without_candidates=1")
    assert [str(line.record) for line in page.context["lines"]] == ["a5"]
    assert "say nothing" in page.text


def test_a_rerun_keeps_the_links_and_reuses_the_alignment(api, admin, linked):
    before = api.links(linked)
    job = run_again(admin, Linkage.objects.get(pk=linked))
    assert api.wait(job.pk)["status"] == "succeeded"
    job.refresh_from_db()
    assert api.links(linked) == before
    assert "resolve" in job.stages
    assert "align" not in job.stages
    assert not Blob.objects.filter(chunk__job=job).exists()


def test_new_settings_align_again_and_free_the_old_features(api, admin, linked):
    first = Linkage.objects.get(pk=linked).run.job
    Linkage.objects.filter(pk=linked).update(settings={"top": 1})
    job = run_again(admin, Linkage.objects.get(pk=linked))
    assert api.wait(job.pk)["status"] == "succeeded"
    assert Blob.objects.filter(chunk__job=job).exists()
    assert not Blob.objects.filter(chunk__job=first).exists()


def test_a_failed_rerun_leaves_the_last_run_in_place(api, admin, linked):
    before = api.links(linked)
    Linkage.objects.filter(pk=linked).update(settings={"method": "guesswork"})
    job = api.wait(run_again(admin, Linkage.objects.get(pk=linked)).pk)
    assert (job["status"], job["error"]) == ("failed", "There is no method called “guesswork”.")
    assert api.links(linked) == before


def test_a_cursor_stays_on_its_run_until_that_is_pruned(api, admin, linked):
    linkage = Linkage.objects.get(pk=linked)
    assert list(api.links(linked, limit=1)) == list(api.links(linked))
    cursor = api.get("links/", linkage=linked, limit=1).json()["next"]
    second = api.get(cursor).json()

    api.wait(run_again(admin, linkage).pk)
    assert api.get(cursor).json() == second

    linkage.runs.filter(pk=linkage.run_id).update(kept_until=timezone.now() - timedelta(days=1))
    prune()
    assert api.get(cursor).status_code == 410
    assert not Score.objects.filter(run=linkage.run_id).exists()


@pytest.mark.parametrize("body", [{}, {"left": "x"}, {"left": 10**30}, {"left": [1]}, {"left": None}, {"left": True}])
def test_a_bad_linkage_is_refused_in_the_common_shape(api, body):
    answer = api.post("linkages/", **body)
    assert answer.status_code == 400
    assert list(answer.json()["fields"]) == ["left"]
    assert answer.json()["detail"].startswith("left: ")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("links/", 400),
        ("links/?linkage=1&cursor=x", 400),
        (f"links/?linkage={10**30}", 404),
        ("jobs/x/", 404),
        ("jobs/?cursor=x", 400),
        ("nothing/", 404),
    ],
)
def test_a_bad_address_is_refused_in_the_common_shape(api, path, status):
    answer = api.get(path)
    assert (answer.status_code, set(answer.json())) == (status, {"detail", "fields"})


def test_a_refit_keeps_the_evidence_and_explains_a_pair_that_a_decision_added(api, admin, linked):
    def evidence():
        scores = Linkage.objects.get(pk=linked).run.scores.values_list(
            "left__source_id", "right__source_id", "evidence"
        )
        return {(left, right): bytes(packed) for left, right, packed in scores}

    Linkage.objects.get(pk=linked).run.scores.filter(left__source_id="a2").delete()
    api.decide(linked, "a2", "b2", "accept")
    assert evidence()["a2", "b2"] == b""
    assert api.wait(run_again(admin, Linkage.objects.get(pk=linked)).pk)["status"] == "succeeded"
    refitted = evidence()
    assert api.wait(api.post("jobs/", kind="align", linkage=linked).json()["id"])["status"] == "succeeded"
    assert refitted == evidence() and refitted["a2", "b2"]


@pytest.mark.parametrize("length", [3, outputs.MAPPED_BYTES])
def test_a_stages_output_comes_back_whole_aligned_and_writable(server, length):
    arrays = {
        "odd": np.ones(length, np.uint8),
        "by columns": np.asfortranarray(np.arange(6.0).reshape(2, 3)),
        "words": np.array(["浪", "wave"]),
        "one": np.array(7),
        "none": np.zeros((0, 4), np.float16),
    }
    blob = outputs.store_output(arrays)
    (settings.HOME.cache / blob.sha256).unlink(missing_ok=True)  # as on another host
    read = outputs._read(blob)
    np.testing.assert_equal(read, arrays)
    assert all(array.flags.aligned and array.flags.writeable for array in read.values())
    blob.delete()


def test_the_records_without_candidates_can_be_searched(api, pages):
    left = api.upload("id,title\nfound,Night Snow\nlone1,Plum Garden\nlone2,Quiet Moon\n")["id"]
    linkage = api.link(left, api.upload("id,title\nb1,Night Snow\n")["id"])

    def listed(words):
        asked = {"without_candidates": 1, "q": words}
        lines = pages.get(f"/admin/linking/linkage/{linkage}/change/", asked).context["lines"]
        return [line.record.source_id for line in lines]

    assert (listed(""), listed("plum"), listed("snow")) == (["lone1", "lone2"], ["lone1"], [])
