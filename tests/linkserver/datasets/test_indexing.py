"""A large dataset gives the same answers with its index as without."""

import pytest

from linkserver.datasets.indexing import WORTH_INDEXING, index_job, sorted_keys
from linkserver.datasets.models import Dataset, Index
from linkserver.datasets.searching import candidates, holding, search
from linkserver.jobs.models import Job
from linkserver.jobs.pruning import prune
from tests.linkserver.serving import eventually
from tests.linkserver.settling import titles

PASSAGE = "Élan" * 15
RARE = {3: "神奈川沖浪裏", 2600: "The Wave off Kanagawa", 4999: PASSAGE}


def table(rare):
    rows = (
        f"n{at},{rare.get(at, title)} {'snow' * (at % 97 == 0)},{['Ｂ', 'c', '', 'a'][at % 4]}\n"
        for at, title in enumerate(titles(WORTH_INDEXING))
    )
    return "id,title,artist\n" + "".join(rows)


def indexed(key):
    eventually(lambda: index_job(Dataset.objects.get(pk=key)))
    return Dataset.objects.get(pk=key)


def found(api, dataset, words):
    return [row["source_id"] for row in api.rows("records/", dataset=dataset.pk, q=words, limit=20)]


@pytest.fixture
def dataset(api):
    key = api.upload(table(RARE))["id"]
    yield indexed(key)
    api.delete(f"datasets/{key}/")


def test_search_and_order(api, dataset):
    records = dataset.records.order_by("source_id")
    for words, count in {
        "kanagawa": 2,
        "かながわ wave": 1,
        "snow": 52,
        "n4321": 1,
        PASSAGE.upper(): 1,
        "ukiyo": 0,
    }.items():
        expected = list(holding(records, words))
        assert len(expected) == count
        assert len(candidates(dataset, words)) < WORTH_INDEXING / 4
        assert list(search(dataset, records, words)) == expected
        assert found(api, dataset, words) == list(map(str, expected))
    by_artist = records.in_bulk()
    artists = [by_artist[key].cells[2] for key in sorted_keys(dataset, "artist").tolist()]
    assert artists == [artist for artist in ("a", "Ｂ", "c", "") for _ in range(WORTH_INDEXING // 4)]


def test_a_newer_export_is_found_at_once_and_a_missing_index_is_built(api, dataset):
    first = index_job(dataset)
    export = api.send(
        "reimports/", table(RARE | {3: "Rain", 8: "Kanagawa"}) + "z,Kanagawa,\n", dataset=dataset.pk
    ).json()
    api.wait(export["job"])
    api.wait(api.post(f"reimports/{export['id']}/apply/").json()["job"])
    assert found(api, dataset, "神奈川") == ["n2600", "n8", "z"]
    assert len(candidates(indexed(dataset.pk), "神奈川")) < 100
    assert found(api, dataset, "神奈川") == ["n2600", "n8", "z"]

    Index.objects.filter(dataset=dataset).delete()  # as in a database from before there were any
    assert found(api, dataset, "神奈川") == ["n2600", "n8", "z"]
    prune()
    assert index_job(indexed(dataset.pk))
    assert not Job.objects.filter(pk=first.pk).exists()
