"""`linkserver backup` and `restore`, between a server with the embedded database and one with an outside database."""

import json
import os
import shutil
import stat
import subprocess
import sys
import time
from zipfile import ZipFile

import psycopg
import pytest

from linkserver.backups.archive import MANIFEST
from linkserver.home import Home
from tests.linkserver.operating.outside import PASSWORD, open_folder
from tests.linkserver.operating.releasing import RELEASES, listed, settle
from tests.linkserver.serving import Client, Server, eventually

pytestmark = pytest.mark.slow
SAMPLE_BACKUP = max(RELEASES.glob("*/backup.zip"))


def succeeds(server, *arguments):
    done = server.command(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(server, *arguments):
    done = server.command(*arguments)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


def signed_in(server):
    return Client(server.url, succeeds(server, "token", "admin").strip())


def connect(server):
    """As the server's own account."""
    if url := server.environment.get("DATABASE_URL"):
        return psycopg.connect(url, password=PASSWORD)
    return psycopg.connect(host=str(Home(server.home).sockets), user="linkserver", dbname="linkserver")


def rows(backup):
    with ZipFile(backup) as file:
        return {name: sorted(file.open(name)) for name in file.namelist() if name != MANIFEST}


def edited(folder, member, change):
    path = folder / "edited.zip"
    with ZipFile(SAMPLE_BACKUP) as source, ZipFile(path, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, change(source.read(name)) if name == member else source.read(name))
    return path


@pytest.fixture(scope="module")
def theirs(outside):
    with open_folder() as folder:
        server = Server(folder / "home", **outside.new_database())
        succeeds(server, "restore", SAMPLE_BACKUP)  # an empty database needs no --replace
        with server:
            yield server


@pytest.fixture(scope="module")
def ours():
    """It is not running."""
    with open_folder() as folder:
        server = Server(folder / "home")
        succeeds(server, "restore", SAMPLE_BACKUP)  # before there is a database
        yield server


def test_everything_moves_to_an_outside_database_and_back_while_both_serve(ours, theirs, tmp_path):
    there, back = tmp_path / "there.zip", tmp_path / "back.zip"
    with ours:
        api = signed_in(ours)
        before = listed(api)
        succeeds(ours, "backup", there)
        assert stat.S_IMODE(there.stat().st_mode) == 0o600
        succeeds(theirs, "restore", "--replace", there)
        succeeds(theirs, "backup", back)
        assert rows(back) == rows(there)

        moved = Client(theirs.url, api.headers["Authorization"].split()[1])  # the token has moved too
        assert listed(moved) == before
        assert moved.decide(1, "J-003", "E-104", "related").status_code == 201
        settle(moved)
        succeeds(theirs, "backup", back)

        api.decide(1, "J-001", "E-102", "undo", note="about to be replaced")
        said = succeeds(ours, "restore", "--replace", back)
        assert listed(api) == listed(moved) != before
    [safety] = Home(ours.home).backups.iterdir()
    assert str(safety) in said and stat.S_IMODE(safety.stat().st_mode) == 0o600
    assert b"about to be replaced" in ZipFile(safety).read("tables/decisions_decision")
    with pytest.raises(psycopg.IntegrityError), connect(theirs) as database:
        database.execute("UPDATE decisions_decision SET note = ''")  # the trigger is back


def test_a_restore_brings_back_every_key_and_index(theirs, server):
    query = """
        SELECT indexname FROM pg_indexes WHERE schemaname = current_schema()
        UNION SELECT conname FROM pg_constraint WHERE contype = 'f'
    """
    with connect(theirs) as restored, connect(server) as migrated:
        assert set(restored.execute(query)) == set(migrated.execute(query))


def test_a_refused_restore_changes_nothing(theirs, tmp_path):
    api = signed_in(theirs)
    before = listed(api)
    assert "add --replace" in refusal(theirs, "restore", SAMPLE_BACKUP)

    whole, bad = SAMPLE_BACKUP.read_bytes(), tmp_path / "bad.zip"
    middle = len(whole) // 2
    for content in whole[:-100], whole[:middle] + bytes(50) + whole[middle + 50 :], b"id,title\n":
        bad.write_bytes(content)
        assert "damaged or was cut short" in refusal(theirs, "restore", "--replace", bad)

    for later in {"format": 2}, {"migrations": [["linking", "9999_later"]]}:
        newer = edited(tmp_path, MANIFEST, lambda text, later=later: json.dumps(json.loads(text) | later))
        assert "newer linkserver" in refusal(theirs, "restore", "--replace", newer)

    failing_late = edited(tmp_path, "tables/auth_user", lambda _: b"")  # decisions refer to their user
    assert "Nothing was changed" in refusal(theirs, "restore", "--replace", failing_late)
    assert listed(api) == before


def test_nothing_of_the_old_data_outlives_a_restore_and_other_tables_do(theirs, tmp_path):
    def best(api):
        answer = api.post("datasets/2/match/", records=[{"Title": "Under the Wave off Kanagawa"}])
        assert answer.ok, answer.text
        return answer.text

    assert "The Great Wave" in best(signed_in(theirs))  # now the web server remembers the dataset
    cached = Home(theirs.home).cache / "some-blob"
    cached.parent.mkdir(exist_ok=True)
    cached.touch()
    with connect(theirs) as database:
        database.execute("CREATE TABLE visitors AS SELECT 7 AS count")
    renamed = edited(tmp_path, "tables/datasets_record", lambda text: text.replace(b"Great Wave", b"Huge Wave"))

    working = connect(theirs)
    working.execute("UPDATE datasets_dataset SET name = 'late'")
    succeeds(theirs, "restore", "--replace", renamed)
    with pytest.raises(psycopg.OperationalError):
        working.commit()
    working.close()

    assert "The Huge Wave" in best(signed_in(theirs))
    assert not cached.exists()
    with connect(theirs) as database:
        assert database.execute("SELECT count FROM visitors").fetchall() == [(7,)]


def test_a_database_that_cannot_hold_japanese(outside, new_home):
    assert "UTF8" in refusal(Server(new_home, **outside.new_database("LATIN1")), "restore", SAMPLE_BACKUP)


def test_the_embedded_database_is_backed_up_daily_and_before_an_upgrade(ours):
    server, folder = ours, Home(ours.home).backups
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for day in range(1, 8):
        older = folder / f"linkserver-daily-2020-01-0{day}-120000.zip"
        older.touch()
    with server:
        before = listed(signed_in(server))
        assert len(list(folder.iterdir())) == 7
        os.utime(older, (0, time.time() - 25 * 3600))
        eventually(lambda: not (folder / "linkserver-daily-2020-01-01-120000.zip").exists())
        assert len(list(folder.iterdir())) == 7
        assert rows(max(folder.iterdir()))["tables/decisions_decision"]

        backwards = [sys.executable, "-m", "django", "migrate", "accounts", "0001"]
        subprocess.run(backwards, env=server.environment, check=True, capture_output=True)
    with server:
        [earlier] = folder.glob("*before-upgrade*")
        assert "tables/accounts_membership" not in rows(earlier)

        with connect(server) as database:
            database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('linking', 'later', now())")
        assert "A newer linkserver has upgraded" in refusal(server, "token", "admin")
        succeeds(server, "restore", "--replace", earlier)  # an older backup, over a newer database
        assert listed(signed_in(server)) == before
