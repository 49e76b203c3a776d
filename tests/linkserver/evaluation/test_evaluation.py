from linkserver.evaluation.models import Evaluation
from tests.linkserver.serving import duplicates, file

TRUTH = "left_id,right_id\n0033,b1\na2,b2\na3,b3\na4,b6\n"  # the last is not what any method would say


def address(linkage):
    return f"/admin/linkage/{linkage}/evaluations/"


def results(job):
    return {row["name"]: row.get("result") for row in Evaluation.objects.get(job=job).results}


def test_the_methods_are_ranked_against_a_file_with_a_chart(pages, finish, linked):
    job = finish(address(linked), measure="ranking", methods=["auto", "translation"], truth=file("t.csv", TRUTH))
    assert {name: found["precision_at"][0] for name, found in results(job).items()} == {
        "auto": 0.75,
        "translation": 0.75,
    }
    page = Evaluation.objects.get(job=job).get_absolute_url()
    assert "<td>75.0</td>" in pages.get(page).text and page in pages.get(address(linked)).text
    chart = pages.get(page, {"chart": 1})
    assert chart["Content-Type"] == "image/svg+xml" and "translation" in chart.text


def test_the_decisions_are_the_truth_but_no_method_is_told_them(api, pages, finish, linked):
    assert "No link has been accepted" in pages.post(address(linked), {"measure": "ranking", "methods": "auto"}).text
    api.decide(linked, "a3", "b3", "accept")
    api.decide(linked, "a4", "b6", "accept")
    found = results(finish(address(linked), measure="ranking", methods="auto"))["auto"]
    assert (found["records"], found["precision_at"][0]) == (2, 0.5)


def test_a_method_that_cannot_run_says_why_beside_the_others(api, pages, finish):
    linkage = api.link(*(api.upload(f"id,title\n{id_},Snow\n")["id"] for id_ in "ab"), method="translation")
    truth = file("t.csv", "left_id,right_id\na,b\n")
    job = finish(address(linkage), measure="ranking", methods=["embedding", "translation"], truth=truth)
    assert results(job)["translation"]["precision_at"][0] == 1
    assert "too few words" in pages.get(Evaluation.objects.get(job=job).get_absolute_url()).text


def test_a_bad_file_of_pairs_fails_the_job_with_its_row(finish, linked):
    job = finish(address(linked), "failed", measure="ranking", methods="auto", truth=file("t.csv", TRUTH + "a9,b1\n"))
    assert "Row 6 names “a9”" in job.error


def test_the_crf_papers_protocol_runs_with_both_samplings(api, pages, finish):
    records, truth = duplicates()
    linkage = api.link(api.upload(records)["id"])
    assert "needs a file of pairs" in pages.post(address(linkage), {"measure": "max-f"}).text
    job = finish(address(linkage), measure="max-f", truth=file("t.csv", truth))
    assert {name: list(curves) for name, curves in results(job).items()} == {
        sampling: ["crf-svm", "auto", "tf-idf"] for sampling in ("similarity", "random")
    }
    assert results(job)["random"]["crf-svm"]["max_f"] > 0.9
    page = Evaluation.objects.get(job=job).get_absolute_url()
    assert "±" in pages.get(page).text and "tf-idf, random" in pages.get(page, {"chart": 1}).text
