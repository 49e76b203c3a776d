"""A PostgreSQL and a Redis that linkserver did not start, set up as another department might."""

import asyncio
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import rattler

from linkserver.embedded.folder import readable_by_all
from linkserver.embedded.process import Process, as_account

PASSWORD = "p@ss/w:rd#1"
ORDINARY = pwd.getpwnam("nobody") if os.geteuid() == 0 else None


def free_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return unused.getsockname()[1]


@contextmanager
def open_folder():
    """Unlike pytest's own, one that every account can enter."""
    with tempfile.TemporaryDirectory(prefix="linkserver-test-") as folder, readable_by_all():
        Path(folder).chmod(0o755)
        yield Path(folder)


def from_conda_forge(prefix, *packages):
    async def install():
        records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, prefix, show_progress=False)

    asyncio.run(install())
    return prefix / "bin"


class Outside:
    def __init__(self, programs, sockets):
        self.programs, self.sockets = programs, str(sockets)
        self.database_port, self.broker_port = free_port(), free_port()
        self.queues = iter(range(16))

    def superuser(self, database="postgres"):
        return psycopg.connect(host=self.sockets, port=self.database_port, user="dba", dbname=database, autocommit=True)

    def new_database(self, encoding="UTF8"):
        """The environment for an empty one. Its account owns it, and may do nothing else."""
        name = f"museum_{uuid.uuid4().hex[:8]}"
        with self.superuser() as dba:
            dba.execute(f"CREATE USER {name} PASSWORD '{PASSWORD}'")
            dba.execute(f"CREATE DATABASE {name} OWNER {name} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
        return {
            "DATABASE_URL": f"postgresql://{name}@127.0.0.1:{self.database_port}/{name}",
            "PGPASSWORD": PASSWORD,
            "REDIS_URL": f"redis://127.0.0.1:{self.broker_port}/{next(self.queues)}",
        }


@contextmanager
def running_outside():
    """PostgreSQL 15, the oldest that we promise, where the embedded one is 18."""
    with open_folder() as folder, ExitStack() as stack:
        programs = from_conda_forge(folder / "programs", "postgresql=15", "redis-server", "docker-compose")
        data = folder / "data"
        outside = Outside(programs, data)
        data.mkdir(mode=0o700)
        if ORDINARY:
            shutil.chown(data, ORDINARY.pw_uid)
        create = [programs / "initdb", "-D", data, "-U", "dba", "--auth-local=trust", "--auth-host=scram-sha-256", "-N"]
        subprocess.run(create, check=True, capture_output=True, **as_account(ORDINARY))
        habits = ["--DateStyle=ISO, DMY", "--TimeZone=Asia/Tokyo", "--fsync=off"]
        ready = [programs / "pg_isready", "-q", "-h", data, "-p", str(outside.database_port)]
        ping = [programs / "redis-cli", "-p", str(outside.broker_port), "ping"]
        database = [programs / "postgres", "-D", data, "-k", data, "-p", str(outside.database_port), *habits]
        broker = [programs / "redis-server", "--bind", "127.0.0.1", "--port", str(outside.broker_port), "--save", ""]
        for name, command, probe in ("postgres", database, ready), ("redis", broker, ping):
            process = Process(name, command, folder / f"{name}.log", stop_signal=signal.SIGINT, account=ORDINARY)
            process.is_ready = lambda probe=probe: subprocess.run(probe, capture_output=True).returncode == 0
            stack.enter_context(process)
        yield outside
