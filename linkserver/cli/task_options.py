"""The files and settings that `link` and `evaluate` share."""

import argparse
from pathlib import Path
from typing import Any

from linkage_core.api import read_task
from linkage_core.embeddings.encoder import DEFAULT_MODEL
from linkage_core.files import read_file
from linkage_core.task import Settings, Task
from linkserver.cli.read_options import add_read_arguments, table_from

_NUMBERS = {
    "alpha": "the title's weight",
    "beta": "the series' weight",
    "gamma": "the date's weight",
    "d_max": "dates this many years apart score 0",
}


def add_task_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("left", type=Path, metavar="LEFT")
    parser.add_argument("right", type=Path, metavar="RIGHT", nargs="?", help="leave out to deduplicate LEFT")
    parser.add_argument("--labels", type=Path, metavar="FILE.csv", help="known pairs: left_id,right_id,label (1 or 0)")
    parser.add_argument(
        "--one-to-one",
        action=argparse.BooleanOptionalAction,
        help="whether a record has at most one partner (inferred by default)",
    )
    add_read_arguments(parser)
    known = parser.add_argument_group("what you know already")
    known.add_argument("--artists", type=Path, metavar="FILE.csv", help="an authority list: names and aliases")
    known.add_argument("--glossary", type=Path, metavar="FILE.csv", help="Japanese terms and their English")
    known.add_argument("--model", type=Path, metavar="FILE.json", help="an alignment model exported from the server")
    known.add_argument("--mapping", type=Path, metavar="FILE.npz", help="word vectors, from `linkserver mapping`")
    known.add_argument(
        "--encoder",
        nargs="?",
        const=DEFAULT_MODEL,
        metavar="MODEL",
        help="a sentence-transformers model's name or folder (LaBSE if none is given)",
    )
    paper = parser.add_argument_group("the methods embedding, translation and encoder")
    for name, meaning in _NUMBERS.items():
        paper.add_argument(
            f"--{name.replace('_', '-')}",
            type=float,
            default=getattr(Settings, name),
            metavar="X",
            help=f"{meaning} (default: %(default)s)",
        )
    paper.add_argument("--translation-column", metavar="NAME", help="a column of your own translations of the titles")


def input_files(arguments: argparse.Namespace) -> list[Path]:
    names = "left", "right", "labels", "artists", "glossary", "model", "mapping"
    return [path for name in names if (path := getattr(arguments, name))]


def task_from(arguments: argparse.Namespace, **chosen: Any) -> Task:
    names = "one_to_one", "encoder", "translation_column", *_NUMBERS
    crf = read_file(arguments.model, _read_model) if arguments.model else None
    settings = Settings(crf=crf, **{name: getattr(arguments, name) for name in names}, **chosen)
    files = arguments.artists, arguments.glossary, arguments.mapping
    return read_task(table_from(arguments, "left"), table_from(arguments, "right"), arguments.labels, settings, *files)


def _read_model(data: bytes) -> dict[str, Any]:
    from linkage_core.alignment.exchange import read_crf

    return read_crf(data).to_json()
