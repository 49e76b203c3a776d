import csv
import io
import json

import pytest
import yaml
from python_calamine import CalamineWorkbook

from linkserver.exports.choices import FORMATS, Choices
from linkserver.exports.downloads import download_of
from linkserver.linking.models import Linkage
from tests.linkserver.serving import LEFT, RIGHT, duplicates, file

NOTE = '=1+1 "髙"\t#x\nsecond line'


def new_linkage(api, left=LEFT, right=RIGHT):
    return api.link(api.upload(left)["id"], api.upload(right)["id"])


@pytest.fixture(scope="module")
def reviewed(api):
    """One of each verdict, one that was undone, and a3 left as a proposal."""
    linkage = new_linkage(api, LEFT.replace("a4,Moon", "a/4 髙,=Moon"))
    api.decide(linkage, "0033", "b1", "accept", note=NOTE)
    for decision in [
        ("0033", "b5", "reject"),
        ("a/4 髙", "b4", "accept"),
        ("a2", "b6", "related"),
        ("a2", "b2", "accept"),
        ("a2", "b2", "undo"),
        ("a5", None, "no_partner"),
    ]:
        assert api.decide(linkage, *decision).status_code == 201
    return linkage


def download(api, linkage, format, **choices):
    answer = api.get(f"linkages/{linkage}/export/", format=format, **choices)
    assert answer.status_code == 200, answer.text
    assert "Content-Length" not in answer.headers
    return answer.content


def rows(data, **dialect):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig")), **dialect))


def lines(data):
    return [json.loads(line) for line in data.splitlines()]


def pairs(found):
    return {(row["left_id"], row["right_id"]): row["status"] for row in found}


def test_a_download_holds_the_accepted_links_and_proposals_only_when_asked(api, reviewed):
    accepted = {("0033", "b1"): "accepted", ("a/4 髙", "b4"): "accepted"}
    proposed = {("a2", "b2"): "unreviewed", ("a3", "b3"): "unreviewed"}
    others = {("0033", "b5"): "rejected", ("a2", "b6"): "related", ("a5", ""): "no_partner"}
    assert pairs(rows(download(api, reviewed, "pairs-csv"))) == accepted
    assert pairs(rows(download(api, reviewed, "pairs-csv", min_probability=0.5))) == accepted | proposed
    assert pairs(rows(download(api, reviewed, "pairs-csv", all_verdicts="true"))) == accepted | others
    first, _ = found = lines(download(api, reviewed, "jsonl"))
    assert pairs(found) == accepted
    assert (first["note"], first["decided_by"], first["right"]["title"]) == (NOTE, "admin", "Kanbara: Night Snow")
    assert "Kanbara" in [terms["right_text"] for terms in first["evidence"]]


def test_the_own_table_comes_back_whole_with_its_links(api, reviewed):
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(download(api, reviewed, "table-xlsx", min_probability=0.5)))
    header, *found = workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert header == ["id", "title", "artist", "date", "link_id", "link_title", "link_status", "link_probability"]
    assert [(row[0], row[4], row[6]) for row in found] == [
        ("0033", "b1", "accepted"),
        ("a2", "b2", "unreviewed"),
        ("a3", "b3", "unreviewed"),
        ("a/4 髙", "b4", "accepted"),
        ("a5", "", "no_partner"),
    ]
    assert found[3][1].startswith("=Moon") and found[2][7] > 0.5
    theirs = rows(download(api, reviewed, "table-csv", side="right", min_probability=0.5))
    assert [row["link_id"] for row in theirs] == ["0033", "a2", "a3", "a/4 髙", "", ""]
    assert theirs[3]["link_title"].startswith("'=Moon")


def test_sssom_has_rejections_and_records_without_a_partner(api, reviewed):
    text = download(api, reviewed, "sssom", left_namespace="https://example.org/o/").decode().splitlines(True)
    metadata = yaml.safe_load("".join(line[1:] for line in text if line.startswith("#")))
    found = list(csv.DictReader((line for line in text if not line.startswith("#")), delimiter="\t"))
    assert metadata["curie_map"]["left"] == "https://example.org/o/"
    assert {(row["subject_id"], row["predicate_modifier"], row["predicate_id"], row["object_id"]) for row in found} == {
        ("left:0033", "", "skos:closeMatch", "right:b1"),
        ("left:0033", "Not", "skos:closeMatch", "right:b5"),
        ("left:a2", "", "skos:relatedMatch", "right:b6"),
        ("left:a%2F4%20%E9%AB%99", "", "skos:closeMatch", "right:b4"),
        ("left:a5", "", "skos:closeMatch", "sssom:NoTermFound"),
    }


def test_json_ld_asserts_no_proposal(api, reviewed):
    graph = json.loads(download(api, reviewed, "jsonld", min_probability=0.5))["@graph"]
    asserted = {node["object"]["@id"].rpartition(":")[2]: "skos:closeMatch" in node["subject"] for node in graph}
    assert asserted == {"b1": True, "b2": False, "b3": False, "b4": True}
    assert graph[1]["comment"] == "unreviewed"
    assert "owl:sameAs" in json.loads(download(api, reviewed, "jsonld", predicate="owl:sameAs"))["@graph"][0]["subject"]


def test_duplicates_leave_as_clusters_under_their_numbers(api):
    linkage = api.link(api.upload(duplicates()[0])["id"])
    api.decide(linkage, "b3", "a3", "accept")
    numbers = {id_: str(one["id"]) for one in api.rows("clusters/", linkage=linkage) for id_ in one["records"]}
    assert [
        (row["cluster"], row["cluster_status"], row["id"]) for row in rows(download(api, linkage, "clusters-csv"))
    ] == [
        (numbers["a3"], "accepted", "a3"),
        (numbers["a3"], "accepted", "b3"),
    ]
    everything = rows(download(api, linkage, "clusters-csv", min_probability=0.5))
    assert {row["id"]: row["cluster"] for row in everything} == numbers
    assert {row["id"] for row in everything if row["cluster_status"] == "accepted"} == {"a3", "b3"}
    partners = {row["id"]: row["link_id"] for row in rows(download(api, linkage, "table-csv", min_probability=0.5))}
    assert [partners[id_] for id_ in ("a3", "b3", "a4", "b4")] == ["b3", "a3", "b4", "a4"]


def test_the_page_the_command_and_rest_give_the_same_bytes(server, api, pages, reviewed, tmp_path):
    address = f"/admin/linkage/{reviewed}/download/"
    assert "so far" in pages.get(address).text
    for format in FORMATS.keys() - {"clusters-csv", "clusters-xlsx", "sssom", "table-xlsx", "pairs-xlsx", "jsonl"}:
        assert pages.get(address, {"format": format}).getvalue() == download(api, reviewed, format)
    assert server.command("export", "pairs-csv", "--linkage", reviewed, "--out", tmp_path / "a").returncode == 0
    assert (tmp_path / "a").read_bytes() == download(api, reviewed, "pairs-csv")
    assert "not the start of an address" in pages.get(address, {"format": "sssom", "left_namespace": "a b"}).text
    for wrong in {"format": "clusters-csv"}, {"format": "pdf"}, {"min_probability": "nan"}, {"min_probability": 90}:
        assert api.get(f"linkages/{reviewed}/export/", **wrong).status_code == 400


def test_a_retired_record_is_in_no_link_but_its_decisions_are_kept(api, linked):
    api.decide(linked, "0033", "b1", "accept")
    Linkage.objects.get(pk=linked).right.records.filter(source_id__in=["b1", "b2"]).update(retired=True)
    assert {row["right_id"] for row in rows(download(api, linked, "pairs-csv", min_probability=0.5))} == {"b3", "b4"}
    assert [row["id"] for row in rows(download(api, linked, "table-csv", side="right"))] == ["b3", "b4", "b5", "b6"]
    assert [line["right_id"] for line in lines(download(api, linked, "decisions"))] == ["b1"]


def test_a_download_is_of_one_moment(api, linked, monkeypatch):
    monkeypatch.setattr("linkage_core.exports.text.PART", 1)
    parts = download_of(Linkage.objects.get(pk=linked), Choices("pairs-csv", min_probability=0.5)).parts
    start = next(parts) + next(parts)
    api.decide(linked, "a3", "b3", "reject")
    assert pairs(rows(start + b"".join(parts)))["a3", "b3"] == "unreviewed"


def test_decisions_move_to_other_datasets_without_loss(api, pages, reviewed):
    left = LEFT.replace("a4,Moon", "a/4 髙,=Moon")
    original = download(api, reviewed, "decisions").replace(b'"admin"', '"佐藤"'.encode())
    copy = new_linkage(api, left)
    assert api.send("decisions/import/", original, linkage=copy).json() == {"added": 7, "known": 0, "skipped": 0}
    assert download(api, copy, "decisions") == original
    assert len({download(api, one, "table-csv") for one in (reviewed, copy)}) == 1
    assert api.links(copy)["a2", "b6"]["status"] == "related"
    assert {(row["user"], row["decided_by"]) for row in api.rows("decisions/", linkage=copy)} == {("admin", "佐藤")}
    again = pages.post(f"/admin/linkage/{copy}/import/", {"file": file("d.jsonl", original)}, follow=True)
    assert "Decisions added: 0. Already here: 7." in again.text

    turned = new_linkage(api, RIGHT, left)
    assert api.send("decisions/import/", original, linkage=turned).json()["added"] == 7
    assert pairs(rows(download(api, turned, "pairs-csv", all_verdicts=1)))["", "a5"] == "no_partner"
    assert api.send("decisions/import/", download(api, turned, "decisions"), linkage=copy).json()["known"] == 7


def test_an_import_overrules_no_later_decision_and_is_all_or_nothing(api, reviewed, linked):
    original = download(api, reviewed, "decisions")
    api.decide(linked, "0033", None, "no_partner")
    api.decide(linked, "a2", "b2", "reject")
    api.decide(linked, "a5", "b6", "accept")
    before = download(api, linked, "decisions")
    for data, cause in [
        (original, "Line 3 names “a/4 髙”"),
        (original.replace(b'_title": "', b'_title": "x'), "not those of these records"),
        (original.replace(b'"reject"', b'"maybe"'), "Line 2: This is not a decision"),
        (original.replace(b'"decided_at": "2', b'"decided_at": "9'), "future"),
        (original.replace(b'"format": 1', b'"format": 2'), "later version"),
        (download(api, reviewed, "jsonl"), "Line 1: This is not a decision"),
        (b"", "empty"),
    ]:
        assert cause in api.send("decisions/import/", data, linkage=linked).json()["detail"]
    assert download(api, linked, "decisions") == before
    assert api.send("decisions/import/", original, linkage=linked, skip_unknown=True).json()["skipped"] == 1
    assert pairs(rows(download(api, linked, "pairs-csv", all_verdicts=1))) == {
        ("0033", ""): "no_partner",
        ("0033", "b5"): "rejected",
        ("a2", "b2"): "rejected",
        ("a2", "b6"): "related",
        ("a5", "b6"): "accepted",
    }


def test_imported_pairs_that_were_never_proposed_are_listed_at_once(api, linked):
    said = {"format": 1, "left_id": "a5", "decided_by": "Aoki", "decided_at": "2020-01-01T00:00:00+00:00"}
    verdicts = {"b1": "accept", "b2": "reject", "b3": "related"}
    data = "\n".join(json.dumps(said | {"right_id": right, "verdict": verdict}) for right, verdict in verdicts.items())
    assert api.send("decisions/import/", data, linkage=linked).json()["added"] == 3
    found = api.links(linked, left_id="a5")
    assert [found["a5", right]["status"] for right in verdicts] == ["accepted", "rejected", "related"]
    assert sorted(link["rank"] for link in found.values()) == [1, 2, 3]


def test_alignments_leave_and_return_without_loss(server, api, tmp_path):
    left = {"題": " 夜の雪\u2028\0", "b": ""}
    saved = api.post("alignments/", left=left, right={"title": "Night Snow"}, terms=[["雪", "Snow"]]).json()
    assert (saved["left"], saved["terms"]) == (left, [[["題", 3, 4], ["title", 6, 10]]])
    original = api.get("alignments/export/").content
    assert api.delete(f"alignments/{saved['id']}/").status_code == 204
    (tmp_path / "a.jsonl").write_bytes(original)
    assert server.command("take-in", "alignments", tmp_path / "a.jsonl").returncode == 0
    assert api.get("alignments/export/").content == original
    assert api.send("alignments/import/", original).json() == {"read": original.count(b"\n")}
    api.delete(f"alignments/{list(api.rows('alignments/'))[-1]['id']}/")
