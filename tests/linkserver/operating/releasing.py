"""`make release-fixture`: saves what this release makes of the sample, for every later release to open."""

import json
import os
import shutil
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import django
from django.core.files.base import ContentFile
from PIL import Image

from linkage_core.embeddings.tokens import tokens
from tests.linkserver.operating.outside import open_folder
from tests.linkserver.serving import ROOT, Client, Server

RELEASES = Path(__file__).parent / "releases"
SAMPLE = ROOT / "linkserver/dashboard/sample"
LISTS = ["datasets/", "linkages/", "links/?linkage=1", "decisions/?linkage=1", "alignments/", "models/", "mappings/"]
LISTS += ["records/?dataset=1", "records/?dataset=2"]
PICTURE_SIZE = 30, 20
DECISIONS = [
    ("J-001", "E-102", "accept", "大波"),
    ("J-002", "E-104", "reject", ""),
    ("J-002", "E-104", "undo", ""),
    ("J-002", "E-104", "accept", "A tab\t, a backslash \\ and a\nsecond line"),
    ("J-003", "E-104", "reject", ""),
    ("J-004", "E-102", "related", ""),
    ("J-026", None, "no_partner", ""),
]
ALIGNMENT = {"left": {"title": "夜の雪"}, "right": {"title": "Night Snow"}, "terms": [["夜", "Night"], ["雪", "Snow"]]}


def listed(api):
    return {path: list(api.rows(path)) for path in LISTS}


def settle(api):
    while active := [job for job in api.rows("jobs/") if job["status"] in ("queued", "running")]:
        api.wait(active[0]["id"])
    failed = [job for job in api.rows("jobs/") if job["status"] == "failed"]
    assert not failed, failed


def fill(api, admin):
    from linkserver.datasets.models import Dataset
    from linkserver.datasets.pictures.services import add_pictures
    from linkserver.embeddings import services as embeddings
    from linkserver.embeddings.models import Vectors
    from linkserver.training.services import train_model
    from linkserver.vocabulary.services import import_artists, import_glossary

    def file(name, text):
        return ContentFile(text.encode(), name)

    import_artists(admin, file("artists.csv", "name,aliases\n葛飾北斎,Katsushika Hokusai\n"))
    import_glossary(admin, file("glossary.csv", "japanese,english\n凱風,Fine Wind\n"))
    assert api.post("alignments/", **ALIGNMENT).ok
    train_model(admin, "Sample", crosses_languages=True)
    for name in "ja", "en":
        known = sorted(set(tokens((SAMPLE / f"{name}.csv").read_text("utf-8"))))
        lines = [f"{word} {at % 3 + 1} {at % 5}\n" for at, word in enumerate(known) if word.isalpha()]
        embeddings.load_vectors(admin, name, file("words.vec", "".join(lines)))
    settle(api)
    words = file("words.csv", "ja,en\n神奈川,kanagawa\n快晴,clear\n")
    embeddings.fit_mapping(admin, "", *Vectors.objects.order_by("name").reverse(), orthogonal=False, words=words)
    datasets = [api.upload((SAMPLE / f"{name}.csv").read_bytes(), name)["id"] for name in ("ja", "en")]
    linkage = api.link(*datasets, model=1)
    with ZipFile(pictures := BytesIO(), "w") as album, album.open("J-001.png", "w") as picture:
        Image.new("RGB", PICTURE_SIZE, "navy").save(picture, "PNG")
    add_pictures(admin, Dataset.objects.get(pk=datasets[0]), ContentFile(pictures.getvalue(), "pictures.zip"))
    for left, right, verdict, note in DECISIONS:
        assert api.decide(linkage, left, right, verdict, note=note).ok
    settle(api)


def save(server, folder):
    from django.contrib.auth.models import User

    from linkserver.accounts.models import Token
    from linkserver.blobs.storage import read
    from linkserver.embeddings.models import Mapping
    from linkserver.training.models import TrainedModel

    admin = User.objects.get()
    api = Client(server.url, server.command("token", "admin").stdout.strip())
    fill(api, admin)
    (folder / "listed.json").write_text(json.dumps(listed(api), ensure_ascii=False), "utf-8")
    (folder / "decisions.jsonl").write_bytes(api.get("linkages/1/export/", format="decisions").content)
    (folder / "alignments.jsonl").write_bytes(api.get("alignments/export/").content)
    (folder / "model.json").write_text(json.dumps(TrainedModel.objects.get().crf))
    (folder / "mapping.npz").write_bytes(read(Mapping.objects.get().blob))
    Token.objects.all().delete()
    admin.set_unusable_password()
    admin.save()
    server.command("backup", folder / "backup.zip").check_returncode()


if __name__ == "__main__":
    release = RELEASES / version("linkserver")
    if release.exists():
        raise SystemExit(f"{release} exists, and never changes once it is released: raise the version first.")
    for variable in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(variable, None)
    with open_folder() as work, Server(work / "home") as running:
        os.environ |= {"LINKSERVER_HOME": str(running.home), "DJANGO_SETTINGS_MODULE": "linkserver.settings"}
        django.setup()
        (work / "release").mkdir()
        save(running, work / "release")
        shutil.copytree(work / "release", release)
