"""`linkserver vectors`: one language's word vectors, from a corpus."""

import argparse
import sys
from pathlib import Path

from linkage_core.embeddings.skip_gram_settings import SkipGram
from linkage_core.files import blaming, stream_file
from linkserver.cli.output import check_output

HELP = "Train skip-gram word vectors on plain text or a Wikipedia dump."
_SETTINGS = {
    "window": "words on each side that count as context",
    "dimensions": "the length of a vector",
    "epochs": "passes over the corpus",
    "min_count": "rarer words get no vector",
    "threads": "0 for all cores; only 1 gives the same vectors every time",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="may be compressed with gzip, bzip2 or xz")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.bin", help="in word2vec's binary format")
    for name, meaning in _SETTINGS.items():
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=int,
            default=getattr(SkipGram, name),
            metavar="N",
            help=f"{meaning} (default: %(default)s)",
        )


def run(arguments: argparse.Namespace) -> None:
    from linkage_core.embeddings.corpus import passages
    from linkage_core.embeddings.skip_gram import train
    from linkage_core.embeddings.word2vec import write_word2vec

    settings = SkipGram(**{name: getattr(arguments, name) for name in _SETTINGS})
    check_output(arguments.out, [arguments.corpus])
    vectors = stream_file(arguments.corpus, lambda file: train(passages(file), settings, _show))
    with blaming(arguments.out), arguments.out.open("wb") as file:
        write_word2vec(vectors, file)
    print(f"Wrote the vectors of {len(vectors.words):,} words to {arguments.out}.", file=sys.stderr)


def _show(done: float) -> None:
    if sys.stderr.isatty():
        print(f"Training: {done:.0%}", end="\r", file=sys.stderr)
