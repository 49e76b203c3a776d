"""`linkserver restore`"""

import shutil
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from linkage_core.files import blaming
from linkserver.home import Home

HELP = "put a backup into the database, whether or not the server is running"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a backup, or - for standard input")
    parser.add_argument("--replace", action="store_true", help="if there is data already, back it up and replace it")


def run(arguments: Namespace) -> None:
    from linkserver.embedded import connections
    from linkserver.embedded.access import database

    connections.set_up_django()
    from linkserver.backups.archive import open_checked
    from linkserver.backups.restoring import restore

    path: Path = arguments.file
    with ExitStack() as stack:
        with blaming(path):
            source: IO[bytes]
            if str(path) == "-":
                source = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(sys.stdin.buffer, source)  # a zip file is read from its end
            else:
                source = stack.enter_context(path.open("rb"))
            file, manifest = open_checked(source)
        with database(say=print):
            earlier = restore(Home.from_environment(), file, manifest, arguments.replace)
    if earlier:
        print(f"What was there before is in {earlier}")
    print(f"Restored the backup of {manifest.created_at}. Everyone signs in again, with the password they had then.")
