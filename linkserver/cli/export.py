"""`linkserver export`"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from linkage_core.errors import InputError
from linkage_core.exports.linked_data import PREDICATES
from linkage_core.files import blaming
from linkserver.cli.output import check_output
from linkserver.exports.choices import FORMATS, SIDES, Choices

if TYPE_CHECKING:
    from linkserver.linking.models import Linkage

HELP = "write a linkage's links or decisions, or the annotated alignments, from the server's database"
ALIGNMENTS = "alignments"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("format", choices=[*FORMATS, ALIGNMENTS], metavar="FORMAT", help="one of %(choices)s")
    parser.add_argument("--linkage", type=int, metavar="ID", help="needed if there are several")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="where to write it")
    parser.add_argument("--min-probability", type=float, metavar="P", help="add proposals from P up, as unreviewed")
    parser.add_argument("--all-verdicts", action="store_true", help="in pairs and jsonl, not only accepted links")
    parser.add_argument("--side", choices=SIDES, default=Choices.side, help="whose table; default: %(default)s")
    parser.add_argument("--predicate", choices=PREDICATES, default=Choices.predicate, help="default: %(default)s")
    for side in SIDES:
        parser.add_argument(f"--{side}-namespace", default="", metavar="IRI", help="the start of its records' IRIs")


def run(arguments: Namespace) -> None:
    from linkserver.embedded.access import database_access

    check_output(arguments.out, [])
    with database_access():
        parts = _parts(arguments)
        with blaming(arguments.out), arguments.out.open("wb") as file:
            file.writelines(parts)
    print(f"Wrote {arguments.out}.", file=sys.stderr)


def _parts(arguments: Namespace) -> Iterator[bytes]:
    from linkserver.exports.downloads import download_of
    from linkserver.training.selectors import alignment_lines

    if arguments.format == ALIGNMENTS:
        return alignment_lines()
    choices = Choices(**{field.name: getattr(arguments, field.name) for field in fields(Choices)})
    return download_of(chosen_linkage(arguments.linkage), choices).parts


def chosen_linkage(key: int | None) -> "Linkage":
    from linkserver.linking.models import Linkage

    linkages = Linkage.objects.select_related("left", "right").order_by("pk").in_bulk()
    if key in linkages or (key is None and len(linkages) == 1):
        return linkages[key or min(linkages)]
    listed = "; ".join(f"{key} ({linkage})" for key, linkage in linkages.items())
    raise InputError("Name a linkage with --linkage. There are: %(listed)s.", listed=listed or "none")
