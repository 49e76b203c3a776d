"""`linkserver service`: one of the things that `serve` does, for Docker or another supervisor."""

import os
from argparse import ArgumentParser, Namespace

from linkage_core.errors import InputError
from linkserver.cli import serve
from linkserver.home import Home

HELP = "run one part of the server, with your own PostgreSQL and Redis"
NEEDED = ("DATABASE_URL", "REDIS_URL", "LINKSERVER_SECRET_KEY")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("part", choices=["migrate", "web", "worker", "reaper"], help="migrate ends, and comes first")
    serve.add_arguments(parser)


def run(arguments: Namespace) -> None:
    from linkserver.embedded import application, connections, supervisor

    if missing := [name for name in NEEDED if not os.environ.get(name)]:
        raise InputError("Set %(names)s first.", names=", ".join(missing))
    connections.set_up_django()
    if arguments.part == "migrate":
        supervisor.prepare_database()
        return
    home = Home.from_environment()
    if arguments.part == "web":
        listener = supervisor.bind(arguments.host, arguments.port)
        listener.set_inheritable(True)
        process = application.web(home, listener)
    else:
        process = application.worker(home) if arguments.part == "worker" else application.reaper(home)
    os.execv(process.command[0], tuple(process.command))
