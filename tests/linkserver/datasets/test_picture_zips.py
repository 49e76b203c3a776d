import io
import unicodedata
import zipfile

import pytest
from django.test import Client
from PIL import Image

from linkage_core.errors import InputError
from linkserver.datasets.models import Dataset
from linkserver.datasets.pictures import archives
from tests.linkserver.serving import file
from tests.linkserver.zips import picture, zipped

SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


@pytest.fixture
def dataset_of(api):
    return lambda text: Dataset.objects.get(job=api.wait(api.upload(text)["job"])["id"])


@pytest.fixture
def add(finish):
    def add_zip(dataset, content, status="succeeded"):
        job = finish(f"/admin/dataset/{dataset.pk}/pictures/", status, file=file("pictures.zip", content))
        dataset.refresh_from_db()
        return job

    return add_zip


def served(pages, dataset):
    answers = {str(record): pages.get(record.picture(dataset)) for record in dataset.records.all()}
    return {id_: Image.open(io.BytesIO(one.content)) for id_, one in answers.items() if one.status_code == 200}


def test_records_find_their_pictures_however_the_zip_was_made(pages, dataset_of, add):
    names = ["表紙.jpg", r"C:\写真\ガラス絵.PNG", "b/1.png", "1.png", "scan", "drawing.png", "lost.png", "deep.tif"]
    dataset = dataset_of("id,title,画像\n" + "".join(f"r{n},Snow,{name}\n" for n, name in enumerate(names)))
    on_a_mac = unicodedata.normalize("NFD", "写真/ガラス絵.png").encode()
    files = {
        "写真\\表紙.JPG".encode("cp932"): picture("JPEG", (10, 10)),
        on_a_mac: picture(size=(11, 10)),
        b"__MACOSX/._" + on_a_mac: b"litter",
        "a/1.png": picture(size=(12, 10)),
        "b/1.png": picture(size=(13, 10)),
        "scan.tif": picture("TIFF", (5000, 50)),
        "drawing.png": SVG,
        "deep.tif": picture("TIFF", (14, 10), "I;16", 32768),
    }
    log = " ".join(map(str, add(dataset, zipped(files)).log.all()))
    assert "not pictures: 1 (drawing.png)" in log and "5 of 8" in log
    pictures = served(pages, dataset)
    assert {id_: one.width for id_, one in pictures.items()} == {"r0": 10, "r1": 11, "r2": 13, "r4": 4096, "r7": 14}
    assert (pictures["r4"].format, pictures["r7"].getpixel((5, 5))) == ("JPEG", (128, 128, 128))
    assert "1.png, drawing.png, lost.png" in pages.get(f"/admin/dataset/{dataset.pk}/pictures/").text

    record = dataset.records.get(source_id="r4")
    small = pages.get(record.thumbnail(dataset))
    assert Image.open(io.BytesIO(small.content)).width == 160
    assert small["Cache-Control"].startswith("private, max-age=") and small["X-Content-Type-Options"] == "nosniff"
    assert Client().get(record.picture(dataset)).url.startswith("/admin/login/")


def test_a_record_is_not_shown_the_picture_that_another_names_with_its_folder(pages, dataset_of, add):
    dataset = dataset_of("id,title,image\nr0,Snow,2019/a.png\nr1,Rain,2020/a.png\nr2,Moon,old/b.png\n")
    job = add(dataset, zipped({"2020/a.png": picture(size=(1, 1)), "2020/b.png": picture(size=(2, 1))}))
    assert {id_: one.width for id_, one in served(pages, dataset).items()} == {"r1": 1, "r2": 2}
    assert "2 of 3" in " ".join(map(str, job.log.all()))


def test_a_further_zip_adds_and_replaces_and_a_bad_one_changes_nothing(pages, dataset_of, add):
    dataset = dataset_of("id,title\nA-1,Snow\nA-2,Rain\nA-3,Moon\n")
    add(dataset, zipped({"A-1.png": picture(size=(1, 1)), "A-2.png": picture(size=(2, 1))}))
    assert dataset.picture_column == "id"
    add(dataset, zipped({"A-2.png": picture(size=(5, 1)), "a-3.gif": picture("GIF", (3, 1))}))
    assert "no picture" in add(dataset, zipped({"A-1.png": b"<html>"}), "failed").error
    assert {id_: one.width for id_, one in served(pages, dataset).items()} == {"A-1": 1, "A-2": 5, "A-3": 3}
    assert dataset.pictures.count() == 3

    address = f"/admin/dataset/{dataset.pk}/pictures/"
    assert "not a zip" in pages.post(address, {"file": file("a.zip", picture())}).text
    pages.post(f"{address}remove/", {"csrfmiddlewaretoken": ""})
    dataset.refresh_from_db()
    assert (dataset.pictures.count(), dataset.records.first().picture(dataset)) == (0, "")


@pytest.mark.parametrize(("limit", "refusal"), [("MAX_FILES", "more than 2 files"), ("MAX_UNPACKED_BYTES", "MB")])
def test_a_zip_past_a_limit_is_refused_from_its_directory(monkeypatch, limit, refusal):
    monkeypatch.setattr(archives, limit, 2)
    with pytest.raises(InputError, match=refusal):
        archives.members(zipfile.ZipFile(io.BytesIO(zipped(dict.fromkeys("abc", b"x")))))


def test_a_newer_export_keeps_the_chosen_columns_and_finds_new_ones(api, dataset_of):
    dataset = dataset_of("id,title,a,b\n1,Snow,https://m.example/1,https://n.example/1\n")
    Dataset.objects.filter(pk=dataset.pk).update(page_column="b")
    newer = "id,title,a,b,c\n1,Snow,https://m.example/1,https://n.example/1,https://m.example/1.jpg\n"
    reimport = api.send("reimports/", newer, dataset=dataset.pk).json()
    api.wait(reimport["job"])
    api.wait(api.post(f"reimports/{reimport['id']}/apply/").json()["job"])
    dataset.refresh_from_db()
    record = dataset.records.get()
    assert (record.picture(dataset), record.web_page(dataset)) == ("https://m.example/1.jpg", "https://n.example/1")
