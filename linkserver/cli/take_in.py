"""`linkserver take-in`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import BinaryIO

from linkage_core.files import stream_file
from linkserver.cli.export import ALIGNMENTS, chosen_linkage

HELP = "add exported decisions or annotated alignments to the server's database"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("content", choices=["decisions", ALIGNMENTS])
    parser.add_argument("file", type=Path, metavar="FILE.jsonl")
    parser.add_argument("--linkage", type=int, metavar="ID", help="for decisions, if there are several linkages")
    parser.add_argument("--user", default="admin", help="who is recorded as importing them; default: %(default)s")
    parser.add_argument("--skip-unknown", action="store_true", help="leave out decisions on records that are not here")


def run(arguments: Namespace) -> None:
    from linkserver.embedded.access import database_access

    with database_access():
        from django.core.exceptions import PermissionDenied
        from django.core.files import File

        from linkserver.accounts.services import active_user
        from linkserver.exports.importing import import_decisions
        from linkserver.training.services import import_alignments

        user = active_user(arguments.user)
        linkage = None if arguments.content == ALIGNMENTS else chosen_linkage(arguments.linkage)

        def read(file: BinaryIO) -> str:
            if linkage is None:
                return f"Alignments read: {import_alignments(user, File(file))}."
            added, known, skipped = import_decisions(user, linkage, File(file), arguments.skip_unknown)
            return f"Decisions added: {added}. Already here: {known}. Left out: {skipped}."

        try:
            print(stream_file(arguments.file, read))
        except PermissionDenied as error:
            raise SystemExit(str(error)) from error
