"""`linkserver backup`"""

import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from linkage_core.errors import InputError
from linkage_core.files import blaming
from linkserver.backups import folder
from linkserver.home import Home

HELP = "write everything to one file, whether or not the server is running"


def add_arguments(parser: ArgumentParser) -> None:
    where = "a file, a folder, or - for standard output (default: the folder “backups” in the home)"
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help=where)
    parser.add_argument("--daily", action="store_true", help=SUPPRESS)  # the server's own, which replace older ones


def run(arguments: Namespace) -> None:
    from linkserver.embedded.access import database_of_any_release

    path: Path | None = arguments.file
    if str(path) == "-" and sys.stdout.isatty():
        raise InputError("A backup is not text: send it to a file, or name one.")
    with database_of_any_release():
        from linkserver.backups.archive import snapshot

        if path is None:
            occasion = folder.Occasion.DAILY if arguments.daily else folder.Occasion.ASKED
            path = folder.keep(Home.from_environment(), occasion, snapshot())
        elif str(path) == "-":
            with blaming(path):
                sys.stdout.buffer.writelines(snapshot())
                sys.stdout.flush()
            return
        else:
            path = _target(path)
            folder.write(snapshot(), path)
    print(f"Wrote {path}")


def _target(path: Path) -> Path:
    with blaming(path):
        if path.is_dir():
            return path / f"{folder.file_name(folder.Occasion.ASKED)}.zip"
        if path.exists() and not path.is_file():
            raise InputError("This is not an ordinary file. Name one, or give - for standard output.")
    return path.resolve() if path.is_symlink() else path
