"""Fit the shipped Japanese-English SVMs: python -m benchmarks.across_languages_fit DATA_FOLDER

The second scorer needs the `encoder` extra. `across_languages.py` cross-validates this same procedure.
"""

import argparse
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.measuring import rows as rows_of
from linkage_core.across.fitting import Example, fit_scorer
from linkage_core.across.scoring import SHIPPED_SVMS, Scorer
from linkage_core.api import read_task
from linkage_core.embeddings.encoder import DEFAULT_MODEL
from linkage_core.japanese.spelling import fold_spelling
from linkage_core.methods.across import AcrossLanguages
from linkage_core.tables.table import Role, Table
from linkage_core.task import Settings, Task

SETS = ("prints_dev", "wikidata_titles", "anime_dev")
FOLDS = 5
SUPPORT_WEIGHT = 0.3  # of the two sets that are only fitted on, beside the three that are measured
LEXICON_JAPANESE, LEXICON_UNPARTNERED, LEXICON_ENGLISH = 700, 100, 5000
REKIHAKU_LABELS = Path(__file__).with_name("across_languages_rekihaku.csv")
_MEASURED_SERIES = re.compile("東海道五拾三次|木曽|岐阻|[富冨]嶽|諸国名所|東都名所")
_ONE_SERIES = {"岐阻": "木曽", "浪華": "浪花"}  # other spellings, which have to be held out together


class Benchmark(NamedTuple):
    name: str
    task: Task
    truth: Set[tuple[str, str]]

    def without_partners(self, left_ids: Iterable[str]) -> "Benchmark":
        chosen = set(left_ids)
        gone = {right for left, right in self.truth if left in chosen}
        task = replace(self.task, right=only(self.task.other, set(self.task.other.ids) - gone))
        return Benchmark(self.name, task, {pair for pair in self.truth if pair[1] not in gone})

    def with_few_partners(self) -> "Benchmark":
        """As in real work, where most records have none: a third keep theirs."""
        return self.without_partners(id_ for id_ in self.task.left.ids if zlib.crc32(id_.encode()) % 3)


def only(table: Table, ids: Set[str]) -> Table:
    kept = [at for at, id_ in enumerate(table.ids) if id_ in ids]
    return replace(table, ids=[table.ids[at] for at in kept], rows=[table.rows[at] for at in kept])


def read_benchmark(data: Path, name: str, encoder: str | None) -> Benchmark:
    folder = data / "cross_language" / name
    truth = {(row["left_id"], row["right_id"]) for row in rows_of(folder / "truth.csv")}
    return Benchmark(name, read_task(folder / "ja.csv", folder / "en.csv", None, Settings(encoder=encoder)), truth)


def read_lexicon(data: Path, encoder: str | None) -> Benchmark:
    """Term pairs of the Kyoto lexicon, drawn by hash: they show what a title is worth without an artist or a date."""
    lexicon = rows_of(data / "support" / "kyoto_lexicon.csv")
    by_english = {row["en"].lower(): row for row in lexicon if len(row["ja"]) > 1 < len(row["en"]) < 90}
    rows = sorted(
        {row["ja"]: row for row in by_english.values()}.values(), key=lambda row: zlib.crc32(row["ja"].encode())
    )
    left, right = (
        Table(["title"], [Role.TITLE], language, [f"term{at}" for at in own], [[rows[at][language]] for at in own])
        for language, own in (("ja", range(LEXICON_JAPANESE)), ("en", range(LEXICON_UNPARTNERED, LEXICON_ENGLISH)))
    )
    truth = {(id_, id_) for id_ in left.ids[LEXICON_UNPARTNERED:]}
    return Benchmark("kyoto_lexicon", Task(left, right, settings=Settings(encoder=encoder)), truth)


def read_rekihaku(data: Path, encoder: str | None) -> Benchmark:
    """A whole collection against the US museums: few records have a partner, and many have a look-alike.

    The labels are model-labelled, from the text of the pairs that were given some probability. Other pairs count as
    different, and the English records of unsure pairs are left out.
    """
    files = data / "support" / "rekihaku_prints_ja.csv", data / "cross_language" / "prints_dev" / "en.csv"
    task = read_task(*files, None, Settings(encoder=encoder))
    labels, title = rows_of(REKIHAKU_LABELS), task.left.columns.index("title")
    ours = {
        id_ for id_, row in zip(task.left.ids, task.left.rows, strict=True) if not _MEASURED_SERIES.match(row[title])
    }
    theirs = set(task.other.ids) - {row["right_id"] for row in labels if row["verdict"] == "unsure"}
    truth = {
        (row["left_id"], row["right_id"]) for row in labels if row["left_id"] in ours and row["right_id"] in theirs
    }
    return Benchmark("rekihaku", replace(task, left=only(task.left, ours), right=only(task.other, theirs)), truth)


def training_examples(data: Path, encoder: str | None) -> list[Example]:
    found = [example for name in SETS for example in examples(read_benchmark(data, name, encoder))]
    for read in read_lexicon, read_rekihaku:
        found += [one._replace(weight=one.weight * SUPPORT_WEIGHT) for one in examples(read(data, encoder))]
    return found


def folds(benchmarks: Sequence[Benchmark]) -> dict[str, int]:
    """Each Japanese record's fold. A series, or else an artist's other works or a franchise, is in one for all sets."""
    records = {
        id_: {column: fold_spelling(value) for column, value in zip(one.task.left.columns, row, strict=True)}
        for one in benchmarks
        for id_, row in zip(one.task.left.ids, one.task.left.rows, strict=True)
    }
    known = {record["series"][:4] for record in records.values() if record["series"]}
    groups = {}
    for id_, record in records.items():
        series = (record["series"] or record["title"] * (record["title"][:4] in known))[:2]
        groups[id_] = _ONE_SERIES.get(series, series) or record["artist"] or record["title"][:2]
    sizes, fold_of = [0] * FOLDS, {}
    for group, size in Counter(groups.values()).most_common():
        fold_of[group] = sizes.index(min(sizes))
        sizes[fold_of[group]] += size
    return {id_: fold_of[group] for id_, group in groups.items()}


def examples(benchmark: Benchmark) -> Iterator[Example]:
    """The set as it is; as if each record were ranked alone; with most partners removed; and with all removed."""
    whole = _example(benchmark, 1.0, True)
    yield whole
    apart = {name: np.zeros_like(whole.terms[name]) for name in ("japanese_twins", "japanese_series")}
    yield Example(whole.terms | apart, whole.pairs, 0.5, False)
    yield _example(benchmark.with_few_partners(), 0.5, False)
    yield _example(benchmark.without_partners(benchmark.task.left.ids), 0.5, False)


def _example(benchmark: Benchmark, weight: float, is_whole: bool) -> Example:
    task, method = benchmark.task, AcrossLanguages(benchmark.task)
    terms = method.analyse()
    left, right = method.retrieve(terms, range(len(task.left)))
    ids = np.array(task.left.ids)[left]
    true = [pair in benchmark.truth for pair in zip(ids, np.array(task.other.ids)[right], strict=True)]
    pairs = {"japanese": left, "english": right, "features": method.align(terms, left, right), "id": ids}
    return Example(terms, pairs | {"true": np.array(true), "used": np.ones(len(left), bool)}, weight, is_whole)


def held_out_scorers(found: Sequence[Example], fold_of: Mapping[str, int]) -> list[Scorer]:
    """For each fold, the SVMs fitted without it."""
    folded = [(one, np.array([fold_of.get(id_, -1) for id_ in one.pairs["id"]])) for one in found]
    return [
        fit_scorer([one._replace(pairs=one.pairs | {"used": own != fold}) for one, own in folded])
        for fold in range(FOLDS)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    stored: dict[str, object] = {"trained_on": [*SETS, "kyoto_lexicon", "rekihaku"]}
    for name, encoder in ("dictionaries", None), ("encoder", DEFAULT_MODEL):
        stored[name] = fit_scorer(training_examples(data, encoder)).to_json()
    SHIPPED_SVMS.write_text(json.dumps(stored, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
