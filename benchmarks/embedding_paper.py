"""The embedding paper's experiment, with the Kyoto corpus for Wikipedia: python -m benchmarks.embedding_paper DATA

Prints a Markdown table for each set. The vectors are trained once, with one thread, and kept in --vectors.
"""

import argparse
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from linkage_core.api import read_task
from linkage_core.embeddings.corpus import passages
from linkage_core.embeddings.fields import title_pairs
from linkage_core.embeddings.mapping import Examples, fit
from linkage_core.embeddings.skip_gram import train
from linkage_core.embeddings.skip_gram_settings import SkipGram
from linkage_core.embeddings.tokens import tokens
from linkage_core.embeddings.vectors import WordVectors
from linkage_core.embeddings.word2vec import read_word2vec, write_word2vec
from linkage_core.evaluation.methods import measure, with_method
from linkage_core.evaluation.ranking import Scores
from linkage_core.files import read_file, stream_file
from linkage_core.tables.translations import read_text_pairs
from linkage_core.task import Settings, Task

SETS = ("prints_dev", "wikidata_titles", "anime_dev")
SENTENCES = 600
WORDS_PER_SENTENCE = range(6, 13)  # as in the paper


def vectors_of(corpus: Path, kept: Path) -> WordVectors:
    if not kept.exists():
        trained = stream_file(corpus, lambda file: train(passages(file), SkipGram(threads=1)))
        kept.parent.mkdir(parents=True, exist_ok=True)
        with kept.open("wb") as file:
            write_word2vec(trained, file)
    return stream_file(kept, read_word2vec)


def variants(task: Task, truth: list, vectors: list[WordVectors], examples: Examples) -> Iterator[tuple[str, list]]:
    def mapped(given: Examples, orthogonal: bool = False) -> Scores:
        return measure(replace(task, embeddings=fit(*vectors, given, orthogonal).to_arrays()), truth)

    sentences = Examples(examples.sentences)
    yield "600 sentence pairs", [mapped(sentences)]
    yield "The same, orthogonal", [mapped(sentences, orthogonal=True)]
    yield "Word pairs", [mapped(Examples(words=examples.words))]
    # Each half refines the mapping for the other; `measure` leaves out the titles that refined it.
    halves = [[pair for pair in truth if zlib.crc32(pair[0].encode()) % 2 == half] for half in (0, 1)]
    refined = [sentences._replace(links=title_pairs(task, half)) for half in halves]
    yield "600 sentence pairs, refined with half the titles", [mapped(each) for each in refined]
    yield "No vectors supplied", [measure(task, truth)]
    yield "`translation`, by dictionary", [measure(with_method(task, "translation"), truth)]


def row(name: str, parts: list[Scores]) -> str:
    shares = np.average([[*part.precision_at, *part.recall_at] for part in parts], 0, [part.records for part in parts])
    return f"| {name} | " + " | ".join(f"{100 * share:.1f}" for share in shares) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--vectors", type=Path, default=Path("build/vectors"))
    parser.add_argument("--encoder", action="append", default=[], help="also measure this sentence encoder")
    options = parser.parse_args()
    support = options.data / "support"
    vectors = [vectors_of(support / f"kyoto.{it}.txt.gz", options.vectors / f"kyoto.{it}.bin") for it in ("ja", "en")]
    tanaka = read_file(support / "tanaka_pairs.csv", read_text_pairs)
    short = [pair for pair in tanaka if len(tokens(pair[1])) in WORDS_PER_SENTENCE]
    sentences, held_out = short[:SENTENCES], short[SENTENCES : 2 * SENTENCES]
    mapping = fit(*vectors, Examples(sentences))
    ja, en = (mapping.embed([tokens(pair[side]) for pair in held_out], is_source=not side) for side in (0, 1))
    found = (ja @ en.T).argmax(axis=1) == np.arange(len(held_out))
    print(f"Of {len(held_out)} other Tanaka sentences, {found.mean():.1%} find their translation first.")
    examples = Examples(sentences, read_file(support / "kyoto_lexicon.csv", read_text_pairs))
    for name in SETS:
        folder = options.data / "cross_language" / name
        files = folder / "ja.csv", folder / "en.csv", folder / "truth.csv"
        labelled = read_task(*files, Settings("embedding"), support / "artists.csv")
        task, truth = replace(labelled, labels={}), sorted(labelled.labels)
        print(
            f"\n| {name} | " + " | ".join(f"{it}@{n}" for it in "PR" for n in range(1, 6)) + " |\n" + "|---" * 11 + "|"
        )
        for variant, parts in variants(task, truth, vectors, examples):
            print(row(variant, parts), flush=True)
        for model in options.encoder:
            encoding = replace(task, settings=Settings("encoder", encoder=model))
            print(row(f"`encoder`, {model.rpartition('/')[2]}", [measure(encoding, truth)]), flush=True)


if __name__ == "__main__":
    main()
