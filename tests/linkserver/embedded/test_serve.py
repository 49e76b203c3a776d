import shutil
import socket
import subprocess
from urllib.parse import quote

import pytest
from django.conf import settings
from django.db import connection

from linkserver.embedded import programs
from tests.linkserver.serving import LEFT, Client, Server


@pytest.fixture
def closed_port():
    """Ours, so that nothing else is reached, and not listening."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


def offline(port):
    return dict.fromkeys(["HTTPS_PROXY", "https_proxy"], f"http://127.0.0.1:{port}") | {"NO_PROXY": "", "no_proxy": ""}


def one_sentence(result):
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1, result.stderr
    return result.stderr


def test_ctrl_c_stops_everything_and_the_next_start_has_it_all_without_a_network(new_home, closed_port):
    with Server(new_home) as first:
        assert first.url.startswith("http://127.0.0.1:")
        api = Client(first.url, first.command("token", "admin").stdout.strip())
        dataset = api.upload(LEFT)
        api.wait(dataset["job"])
        started = ",".join(map(str, first.descendants()))
    assert first.password
    assert first.process.returncode == 0
    states = subprocess.run(["ps", "-o", "stat=", "-p", started], capture_output=True, text=True).stdout.split()
    assert all(state.startswith("Z") for state in states)

    token = first.command("token", "admin").stdout.strip()  # it works while the server is down, too
    with Server(new_home, **offline(closed_port)) as second:
        assert second.password is None
        assert Client(second.url, token).get(f"datasets/{dataset['id']}/").json()["record_count"] == 5


def test_database_url_and_redis_url_replace_the_embedded_programs(server, new_home):
    with connection.cursor() as cursor:
        cursor.execute("CREATE DATABASE outside")
    outside = {
        "DATABASE_URL": f"postgresql://linkserver@{quote(str(settings.HOME.sockets), safe='')}/outside",
        "REDIS_URL": f"{settings.CELERY_BROKER_URL}?virtual_host=1",
    }
    with Server(new_home, **outside) as second:
        api = Client(second.url, second.command("token", "admin").stdout.strip())
        dataset = api.upload(LEFT)
        assert (dataset["id"], api.wait(dataset["job"])["status"]) == (1, "succeeded")
    assert not (new_home / "programs").exists()


def test_a_moved_home_needs_its_programs_anew(server, tmp_path):
    shutil.copy(settings.HOME.programs / "installed.txt", tmp_path)
    assert programs.installed(settings.HOME.programs) and not programs.installed(tmp_path)


def test_a_second_start_on_one_home(server):
    assert "already running" in one_sentence(server.command("serve", "--port", 0))


def test_a_busy_port(server, new_home):
    port = server.url.rpartition(":")[2]
    assert f"Port {port} is in use" in one_sentence(Server(new_home).command("serve", "--port", port))


def test_no_network_on_the_first_start(new_home, closed_port, tmp_path):
    server = Server(new_home, **offline(closed_port), RATTLER_CACHE_DIR=str(tmp_path))
    assert "check the network" in one_sentence(server.command("serve", "--port", 0))


def test_a_database_out_of_reach(new_home, closed_port):
    server = Server(new_home, DATABASE_URL=f"postgresql://nobody:secret@127.0.0.1:{closed_port}/none")
    complaint = one_sentence(server.command("token", "admin"))
    assert "Could not connect to PostgreSQL" in complaint
    assert "secret" not in complaint


def test_a_token_for_nobody(server):
    assert "no active user called “nobody”" in one_sentence(server.command("token", "nobody"))
