import io
import os
from zipfile import ZipFile

import pytest
from django.conf import settings
from django.db import connection
from django.test import Client

from linkserver.backups.archive import open_checked
from linkserver.backups.folder import Occasion, keep
from linkserver.blobs.storage import discard, store
from linkserver.decisions.models import Decision


def test_a_download_is_streamed_and_holds_one_moment(api, pages, linked):
    api.decide(linked, "0033", "b1", "accept", note="said before the download")
    large = store(io.BytesIO(os.urandom(2 * 1024**2)))  # blobs come before decisions in the file
    answer = pages.get("/admin/backups/download/")
    parts = iter(answer.streaming_content)
    first = next(parts)
    assert api.decide(linked, "a2", "b2", "accept", note="said during the download").status_code == 201
    file, manifest = open_checked(io.BytesIO(first + b"".join(parts)))
    discard(large)

    assert b"tables/decisions_decision" not in first
    decisions = file.read("tables/decisions_decision").decode()
    assert "said before the download" in decisions and "said during the download" not in decisions
    assert Decision.objects.filter(note="said during the download").exists()
    assert {table.name for table in manifest.tables} == set(connection.introspection.table_names()) - {"django_session"}
    assert "no-store" in answer["Cache-Control"]


def test_a_download_that_is_given_up_leaves_the_connection_usable(pages):
    large = store(io.BytesIO(os.urandom(5 * 1024**2)))
    answer = pages.get("/admin/backups/download/")
    next(iter(answer.streaming_content))
    answer.close()
    discard(large)
    assert ZipFile(io.BytesIO(pages.get("/admin/backups/download/").getvalue())).testzip() is None


@pytest.mark.parametrize(("role", "status"), [("viewer", 403), ("reviewer", 403), ("manager", 200)])
def test_only_managers_get_backups(colleague, role, status):
    client = Client()
    client.force_login(colleague(role))
    assert ("/admin/backups/" in client.get("/admin/").text) == (status == 200)
    for address in "/admin/backups/", "/admin/backups/download/":
        answer = client.get(address)
        assert answer.status_code == status
        answer.close()


def test_the_page_lists_what_the_server_keeps_and_warns_when_that_has_stopped(pages, monkeypatch):
    assert "None yet" in pages.get("/admin/backups/").text
    kept = keep(settings.HOME, Occasion.DAILY, [b"rows"])
    page = pages.get("/admin/backups/").text
    assert kept.name in page and "more than two days" not in page
    monkeypatch.setattr("linkserver.backups.schedule.DAY", 1e-6)  # for this process, and not for the server
    assert "more than two days" in pages.get("/admin/backups/").text
    kept.unlink()
