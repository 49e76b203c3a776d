"""Seeded made-up collections: python -m benchmarks.generated DATA_FOLDER KIND RECORDS OUT_FOLDER

English titles draw their words as often as they occur in the Kyoto corpus. Bilingual titles draw terms of the Kyoto
lexicon, and artists are drawn too, by Zipf's law. Nothing in linkserver was fitted on these.
"""

import argparse
import csv
import gzip
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, combinations
from pathlib import Path

from benchmarks.measuring import rows
from benchmarks.restating import restated
from linkage_core.tables import Role

COLUMNS = {"title": Role.TITLE, "artist": Role.ARTIST, "date": Role.DATE, "medium": Role.OTHER}
MEDIA = ["woodblock print", "oil on canvas", "ink on paper", "etching", "lithograph", "colour on silk", "bronze"]
COPIES = [0, 0, 0, 0, 1, 1, 2]
RECORDS_PER_ARTIST = 50
ENGLISH_PER_JAPANESE = 5
KINDS = ("duplicates", "one-artist", "untitled", "across", "across-one-artist")


def generate(data: Path, kind: str, records: int, folder: Path) -> list[Path]:
    """The files to link, beside a truth.csv. Across languages `records` counts the Japanese ones."""
    folder.mkdir(parents=True, exist_ok=True)
    lexicon = [row for row in rows(data / "support/kyoto_lexicon.csv") if len(row["ja"]) < 10 and len(row["en"]) < 50]
    people = [row for row in lexicon if re.fullmatch("[A-Z][a-z]+ [A-Z]+", row["en"])]
    chance, artists = random.Random(0), 1 if kind.endswith("one-artist") else records // RECORDS_PER_ARTIST + 1
    if kind.startswith("across"):
        tables = _across(lexicon, people[:artists], records, chance)
    else:
        given, family = zip(*(person["en"].title().split() for person in people), strict=True)
        names = [f"{chance.choice(given)} {chance.choice(family)}" for _ in range(artists)]
        tables = _duplicates(data, names, records, kind == "untitled", chance)
    for name, table in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)
    return [folder / f"{name}.csv" for name in tables if name != "truth"]


def _drawing(things: Sequence, chance: random.Random, counts: Iterable[float] = ()) -> Callable[[int], list]:
    totals = list(accumulate(counts or (1 / (rank + 2.7) for rank in range(len(things)))))
    return lambda count: chance.choices(things, cum_weights=totals, k=count)


def _duplicates(data: Path, names: list[str], records: int, untitled: bool, chance: random.Random) -> dict[str, list]:
    with gzip.open(data / "support" / "kyoto.en.txt.gz", "rt", encoding="utf-8") as corpus:
        counts = Counter(re.findall("[a-z]+", corpus.read().lower()))
    words = _drawing(list(counts), chance, counts.values())
    artist, medium = _drawing(names, chance), _drawing(MEDIA, chance)
    ids = [f"r{number}" for number in chance.sample(range(2 * records), records + max(COPIES))]
    table, truth = [["id", *COLUMNS]], [("left_id", "right_id")]
    while len(table) <= records:
        title = "Untitled" if untitled else " ".join(words(chance.randint(4, 10))).capitalize()
        work = [title, *artist(1), str(chance.randint(1700, 1950)), *medium(1)]
        copies = [] if untitled else [restated(work, [*COLUMNS.values()], chance) for _ in range(chance.choice(COPIES))]
        own = [[ids.pop(), *cells] for cells in (work, *copies)][: records + 1 - len(table)]
        table += own
        truth += combinations(sorted(row[0] for row in own), 2)
    return {"records": table, "truth": truth}


def _across(lexicon: list[dict], people: list[dict], records: int, chance: random.Random) -> dict[str, list]:
    """Half of the Japanese records have a partner."""
    terms, artist = _drawing(chance.sample(lexicon, len(lexicon)), chance), _drawing(people, chance)
    tables: dict[str, list] = {language: [["id", "title", "artist", "date"]] for language in ("ja", "en")}
    tables["truth"] = [("left_id", "right_id")]
    shared = range(records // 2, records)
    for number in range(shared.start + ENGLISH_PER_JAPANESE * records):
        title, [maker], year = terms(chance.randint(2, 3)), artist(1), chance.randint(1700, 1950)
        if number < shared.stop:
            tables["ja"].append([f"j{number}", " ".join(term["ja"] for term in title), maker["ja"], year])
        if number >= shared.start:
            dated = f"ca. {year + chance.choice([0, 0, 0, -1, 1, 2])}"
            tables["en"].append([f"e{number}", ": ".join(term["en"] for term in title), maker["en"], dated])
    tables["truth"] += [(f"j{number}", f"e{number}") for number in shared]
    return tables


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("records", type=int)
    parser.add_argument("folder", type=Path)
    print(*generate(**vars(parser.parse_args())))
