"""What each release saved must still open. See docs/developing.md."""

import json
from importlib.metadata import version
from io import BytesIO
from urllib.parse import quote
from zipfile import ZipFile

import pytest
import requests
from django.conf import settings
from django.db import connection
from django.urls import reverse
from PIL import Image

from linkage_core import link
from linkserver.cli import main
from tests.linkserver.operating.releasing import PICTURE_SIZE, RELEASES, SAMPLE, listed, settle
from tests.linkserver.serving import Client, Server

each_release = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda path: path.name)


def like(now, then):
    """`now` without the fields that have been added since."""
    if isinstance(then, dict):
        return {name: like(now[name], value) for name, value in then.items()}
    return [like(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now


def signed_in(server):
    browser, address = requests.Session(), f"{server.url}/admin/login/"
    password = server.command("reset-password").stdout.strip()
    token = browser.get(address).cookies[settings.CSRF_COOKIE_NAME]
    browser.post(address, {"username": "admin", "password": password, "csrfmiddlewaretoken": token})
    return browser


def test_this_release_has_its_fixture():
    assert (RELEASES / version("linkserver")).exists(), "Run “make release-fixture”."


@each_release
def test_the_backup_lets_nobody_in(release):
    with ZipFile(release / "backup.zip") as backup:
        assert all(user.split(b"\t")[1].startswith(b"!") for user in backup.open("tables/auth_user"))
        assert not any(member.file_size for member in backup.infolist() if "token" in member.filename)


@each_release
def test_the_backup_is_whole_and_usable(release, server, new_home):
    name = f"release {release.name}"
    with connection.cursor() as cursor:
        cursor.execute(f'CREATE DATABASE "{name}"')
    restored = Server(
        new_home,
        DATABASE_URL=f"postgresql://linkserver@{quote(str(settings.HOME.sockets), safe='')}/{quote(name)}",
        REDIS_URL=f"{settings.CELERY_BROKER_URL}?virtual_host=9",
    )
    restored.command("restore", release / "backup.zip").check_returncode()
    with restored:
        api = Client(restored.url, restored.command("token", "admin").stdout.strip())
        then = json.loads((release / "listed.json").read_bytes())
        assert like(listed(api), then) == then

        browser = signed_in(restored)
        picture = browser.get(restored.url + reverse("dataset-picture", args=[1]), params={"name": "J-001"})
        assert Image.open(BytesIO(picture.content)).size == PICTURE_SIZE
        assert "神奈川" in browser.get(restored.url + reverse("admin:datasets_dataset_change", args=[1])).text

        decisions = (release / "decisions.jsonl").read_bytes()
        assert api.send("decisions/import/", decisions, linkage=1).json()["known"] == len(decisions.splitlines())
        assert api.send("alignments/import/", (release / "alignments.jsonl").read_bytes()).json() == {"read": 1}
        assert len(list(api.rows("alignments/"))) == 1

        assert api.decide(1, "J-003", "E-104", "related").status_code == 201  # it runs again, with the trained model
        settle(api)
        links = api.links(1)
        assert (links["J-001", "E-102"]["status"], links["J-003", "E-104"]["status"]) == ("accepted", "related")
        assert sum(row["match"] for row in links.values()) >= 20
        assert api.links(api.link(1, 2, method="embedding", mapping=1))


@each_release
def test_the_exported_models_still_link(release, tmp_path):
    files = SAMPLE / "ja.csv", SAMPLE / "en.csv"
    out = tmp_path / "links.csv"
    main(["link", *map(str, files), "--model", str(release / "model.json"), "--out", str(out)])
    assert "J-001,E-102,1," in out.read_text()
    assert list(link(*files, method="embedding", mapping=release / "mapping.npz"))
