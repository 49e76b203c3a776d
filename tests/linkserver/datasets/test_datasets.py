import json
import random
import string

import pytest
import requests

from linkserver.blobs.models import Blob
from linkserver.datasets.models import Record
from linkserver.datasets.searching import holding
from linkserver.jobs.models import Job


def test_values_are_kept_exactly_as_written(api):
    awkward = ' 髙橋\t"\\N"\r\n=1+1 '
    text = 'id,作品名,作者\n0033,"{}",北斎\n9e42,東海道五十三次の内,\n'.format(awkward.replace('"', '""'))
    dataset = api.upload(text.encode("cp932"), name="")
    assert api.wait(dataset["job"])["progress"] == 1

    stored = api.get(f"datasets/{dataset['id']}/").json()
    assert (stored["name"], stored["language"], stored["roles"]) == ("prints.csv", "ja", ["id", "title", "artist"])
    records = Record.objects.filter(dataset=dataset["id"])
    assert {record.source_id: record.cells[1] for record in records} == {"0033": awkward, "9e42": "東海道五十三次の内"}
    assert [str(record) for record in holding(records, '髙橋 "\\N"')] == ["0033"]
    assert not holding(records, "%").exists()


def test_whatever_is_typed_finds_the_record_that_holds_it(api):
    chance, characters = random.Random(0), string.punctuation + "akonōＡ（［＼￥々ヶｶﾞーっ之廣𠮷½㍿\u0304\ufe00"
    words = ["".join(chance.choices(characters, k=chance.randint(1, 6))) for _ in range(150)]
    words += ["kokikoki", "shokokosho", "yoshiyoshi", "こうしょう", "生", "x" * 500]
    dataset = api.upload(json.dumps([{"id": str(at), "title": f"snow {word}"} for at, word in enumerate(words)]))
    api.wait(dataset["job"])
    records = Record.objects.filter(dataset=dataset["id"])
    assert [word for at, word in enumerate(words) if not holding(records, word).filter(source_id=at).exists()] == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty: row 1"),
        (b"%PDF-1.7\n\x00\x01\x02", "not a table: row 1"),
        (b"id,title\n7,Snow\n8,Rain\n7,Moon\n", "Row 4 repeats the id “7” of row 2"),
    ],
)
def test_a_bad_file_is_explained_and_leaves_nothing(api, content, cause):
    dataset = api.upload(content)
    job = api.wait(dataset["job"])
    assert job["status"] == "failed"
    assert cause in job["error"]
    assert api.get(f"datasets/{dataset['id']}/").status_code == 404
    assert not Record.objects.filter(dataset=dataset["id"]).exists()
    assert not Blob.objects.filter(pk=Job.objects.get(pk=job["id"]).arguments["upload"]).exists()


def test_an_error_is_read_in_the_readers_language(api):
    job = api.wait(api.upload(b"id,title\n7,Snow\n7,Moon\n")["job"])
    answer = requests.get(f"{api.url}jobs/{job['id']}/", headers=api.headers | {"Accept-Language": "ja"})
    assert "3行目" in answer.json()["error"]
