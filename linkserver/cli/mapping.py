"""`linkserver mapping`: the linear mapping between two languages' word vectors."""

import argparse
import sys
from pathlib import Path

from linkage_core.api import read_task
from linkage_core.errors import InputError
from linkage_core.files import blaming, read_file, stream_file
from linkage_core.task import Settings
from linkserver.cli.output import check_output

HELP = "Join two languages' word vectors by a mapping fitted to translations."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="SOURCE", help="vectors in word2vec's text or binary format")
    parser.add_argument("target", type=Path, metavar="TARGET", help="the other language's")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.npz", help="for `link --mapping`")
    parser.add_argument(
        "--sentences",
        type=Path,
        nargs="+",
        default=[],
        metavar="FILE",
        help="parallel sentences: one table of two columns, or two texts that match line by line",
    )
    parser.add_argument("--words", type=Path, metavar="FILE.csv", help="pairs of single words")
    parser.add_argument("--titles", type=Path, metavar="FILE.csv", help="pairs of titles, which refine the mapping")
    parser.add_argument(
        "--links",
        type=Path,
        nargs=3,
        default=[],
        metavar=("LEFT", "RIGHT", "LABELS"),
        help="refine it with the titles of the pairs labelled 1",
    )
    parser.add_argument("--orthogonal", action="store_true", help="allow only a rotation")


def run(arguments: argparse.Namespace) -> None:
    from linkage_core.embeddings.fields import title_pairs
    from linkage_core.embeddings.mapping import Examples, fit, write_embeddings
    from linkage_core.embeddings.word2vec import read_word2vec
    from linkage_core.tables.translations import read_aligned_lines, read_text_pairs

    tables = [*arguments.sentences[:1], arguments.words, arguments.titles]
    if not any(tables) and not arguments.links:
        raise InputError("The mapping is fitted to translations: give --sentences, --words, --titles or --links.")
    if len(arguments.sentences) > 2:
        raise InputError("--sentences takes one table, or two texts that match line by line.")
    check_output(arguments.out, [arguments.source, arguments.target, *tables, *arguments.sentences, *arguments.links])

    def pairs(path: Path | None = None) -> list[tuple[str, str]]:
        return read_file(path, read_text_pairs) if path else []

    if len(arguments.sentences) == 2:
        sentences = read_aligned_lines(*(read_file(path, bytes) for path in arguments.sentences))
    else:
        sentences = pairs(*arguments.sentences)
    accepted = []
    if arguments.links:
        left, right, labels = arguments.links
        task = read_task(left, right, labels, Settings())
        accepted = title_pairs(task, [pair for pair, label in task.labels.items() if label])
    examples = Examples(sentences, pairs(arguments.words), pairs(arguments.titles), accepted)
    source, target = (stream_file(path, read_word2vec) for path in (arguments.source, arguments.target))
    embeddings = fit(source, target, examples, arguments.orthogonal)
    with blaming(arguments.out), arguments.out.open("wb") as file:
        write_embeddings(embeddings, file)
    given = sum(map(len, examples))
    print(f"Wrote {arguments.out}, fitted to {embeddings.pairs:,} of the {given:,} pairs.", file=sys.stderr)
