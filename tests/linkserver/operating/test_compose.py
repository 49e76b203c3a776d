"""docker-compose.yml without Docker: Compose's own reading of it, and its commands run as they stand."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from linkserver.embedded.process import Process
from tests.linkserver.operating.outside import PASSWORD, free_port
from tests.linkserver.operating.releasing import SAMPLE
from tests.linkserver.serving import ROOT, Client, eventually

pytestmark = pytest.mark.slow
SECRETS = {"POSTGRES_PASSWORD": PASSWORD, "LINKSERVER_SECRET_KEY": "for the tests"}


@pytest.fixture
def config(outside, tmp_path):
    def read(**variables):
        shutil.copy(ROOT / "docker-compose.yml", tmp_path)
        (tmp_path / ".env").write_text("".join(f"{name}='{value}'\n" for name, value in variables.items()))
        command = [outside.programs / "docker-compose", "config", "--format=json"]
        return subprocess.run(command, cwd=tmp_path, env={"HOME": str(tmp_path)}, capture_output=True, text=True)

    return read


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(config, secret):
    refused = config(**{name: value for name, value in SECRETS.items() if name != secret})
    assert refused.returncode and secret in refused.stderr


def test_only_the_web_server_is_published_and_workers_can_be_scaled(config):
    services = json.loads(config(**SECRETS, LINKSERVER_TIME_ZONE="Asia/Tokyo").stdout)["services"]
    assert set(services) == {"database", "broker", "migrate", "web", "worker", "reaper"}
    published = [(name, port["host_ip"]) for name, service in services.items() for port in service.get("ports", [])]
    assert published == [("web", "127.0.0.1")]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["migrate"]
    assert not {"container_name", "volumes"} & set(services["worker"])
    assert services["database"]["volumes"][0]["type"] == "volume"
    assert services["web"]["environment"]["LINKSERVER_TIME_ZONE"] == "Asia/Tokyo"
    assert re.findall(r"^USER (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE) == ["linkserver"]


def test_its_commands_link_the_sample_with_two_workers_that_share_no_folder(config, outside, tmp_path):
    port = free_port()
    services = json.loads(config(**SECRETS, LINKSERVER_PORT=port).stdout)["services"]
    with outside.superuser() as dba:  # as the image does
        dba.execute(f"CREATE USER linkserver PASSWORD '{services['database']['environment']['POSTGRES_PASSWORD']}'")
        dba.execute("CREATE DATABASE linkserver OWNER linkserver ENCODING UTF8 TEMPLATE template0")

    def environment(container):
        given = json.dumps(services[container.partition("-")[0]]["environment"])
        given = given.replace("database:5432", f"127.0.0.1:{outside.database_port}")
        given = given.replace("broker:6379/0", f"127.0.0.1:{outside.broker_port}/15")
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"
        return json.loads(given) | {"PATH": path, "PYTHONPATH": str(ROOT), "LINKSERVER_HOME": str(tmp_path / container)}

    def run(container, *command, **options):
        return subprocess.run(command, env=environment(container), capture_output=True, **options)

    def healthy(container):
        kind, *test = services[container.partition("-")[0]]["healthcheck"]["test"]
        command = ["sh", "-c", test[0].replace("$$", "$")] if kind == "CMD-SHELL" else test
        return run(container, *command).returncode == 0

    def start(container):
        service = services[container.partition("-")[0]]
        stop = signal.Signals[service.get("stop_signal", "SIGTERM")]
        log = tmp_path / f"{container}.log"
        return stack.enter_context(
            Process(container, service["command"], log, stop_signal=stop, environment=environment(container))
        )

    assert b"Password: " in run("migrate", *services["migrate"]["command"], check=True).stdout
    with ExitStack() as stack:
        start("web"), start("reaper")
        token = run("web", "linkserver", "token", "admin", check=True).stdout.decode().strip()
        api = Client(f"http://127.0.0.1:{port}", token)
        eventually(lambda: b"503" in run("web", *services["web"]["healthcheck"]["test"][1:]).stderr)  # no worker yet
        assert not healthy("worker-1")
        left, right = (api.upload((SAMPLE / name).read_bytes()) for name in ("ja.csv", "en.csv"))

        # The manual's way to back up and restore. The imports are still waiting, and must survive it.
        backup = run("web", "linkserver", "backup", "-", check=True).stdout
        run("migrate", "linkserver", "restore", "--replace", "-", input=backup, check=True)

        first = start("worker-1")
        assert [api.wait(dataset["job"])["status"] for dataset in (left, right)] == ["succeeded"] * 2
        start("worker-2")
        for container in "web", "reaper", "worker-1", "worker-2":
            eventually(lambda container=container: healthy(container))
        linkage = api.link(left["id"], right["id"])
        assert api.links(linkage)["J-001", "E-102"]["match"]

        first.stop()  # whatever the first has imported or computed, the second can use
        api.decide(linkage, "J-002", "E-104", "accept")
        assert api.wait(max(job["id"] for job in api.rows("jobs/")))["status"] == "succeeded"
    assert all("chunk 0" in (tmp_path / f"worker-{number}.log").read_text() for number in (1, 2))
