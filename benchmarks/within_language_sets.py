"""The same-language sets, and the situations made from each that the shipped weights are fitted on."""

import csv
import random
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import chain, combinations
from pathlib import Path
from typing import NamedTuple

from benchmarks.across_languages_fit import only
from benchmarks.restating import restated
from linkage_core.files import read_file
from linkage_core.tables import Role, Table, read_table
from linkage_core.task import Task

# Sets that share records are one family, and are held out together.
FAMILIES = {
    "restaurant": "restaurant",
    "cora": "cora",
    "cora_shuffled": "cora",
    "dblp_acm": "dblp",
    "dblp_acm_dirty": "dblp",
    "dblp_scholar": "dblp",
    "abt_buy": "abt_buy",
    "amazon_google": "amazon_google",
    "historical_50k": "historical_50k",
    "musicbrainz_116k": "musicbrainz_116k",
    "prints": "prints",
    "catalogue_en": "prints",
    "catalogue_ja": "catalogue_ja",
}
MOST_RECORDS = 8000  # a larger set is sampled for fitting
TINY = 120

Pair = tuple[str, str]
Entity = list[str]  # the ids of the records of one thing


class Case(NamedTuple):
    task: Task
    truth: Set[Pair]


def read_set(data: Path, name: str) -> Case:
    if name == "prints":  # the English records that are partners of one Japanese record are duplicates of each other
        linked = _read(data / "cross_language" / "prints_dev", "ja", "en")
        entities = [sorted(set(ids) - set(linked.task.left.ids)) for ids in _entities(linked) if len(ids) > 1]
        return Case(Task(only(linked.task.other, set(chain(*entities)))), _inside(entities))
    if name == "catalogue_en":
        table = read_file(data / "cross_language" / "prints_dev" / "en.csv", read_table)
        holder = table.columns.index("institution")
        ids = {id_ for id_, row in zip(table.ids, table.rows, strict=True) if row[holder].startswith(("Met", "Ind"))}
        return _with_copies(only(table, ids))
    if name == "catalogue_ja":
        return _with_copies(read_file(data / "support" / "rekihaku_prints_ja.csv", read_table))
    folder = data / "same_language" / name
    return _read(folder, "records") if (folder / "records.csv").exists() else _read(folder, "left", "right")


def situations(whole: Case) -> Iterator[tuple[str, Case]]:
    """The set itself, and with fewer records, fewer partners, no partners, and other numbers of partners each."""
    draw = random.Random(0)
    entities = _entities(whole)
    draw.shuffle(entities)
    if sum(map(len, entities)) > MOST_RECORDS:
        several, single = ([ids for ids in entities if (len(ids) > 1) == it] for it in (True, False))
        halves = _first(several, MOST_RECORDS // 2) + _first(single, MOST_RECORDS // 2)
        entities = _first(entities, MOST_RECORDS) if whole.task.deduplicates else draw.sample(halves, len(halves))
        whole = keeping(whole, chain(*entities))
    yield "whole", whole
    yield "tiny", keeping(whole, chain(*_first(entities, TINY)))
    if not whole.task.deduplicates:
        lefts = set(whole.task.left.ids)
        for name, share in ("half", 0.5), ("none", 1):
            sides = [draw.random() < 0.5 if len(ids) > 1 and draw.random() < share else None for ids in entities]
            kept = (id_ for ids, side in zip(entities, sides, strict=True) for id_ in ids if (id_ in lefts) != side)
            yield name, keeping(whole, kept)
        return
    for name, most in {"one to one": (1, 1), "one to many": (1, 7), "many to many": (4, 4), "none": (1, 0)}.items():
        tables: list[set[str]] = [set(), set()]
        for ids in entities:
            dealt = draw.sample(ids, len(ids))
            cut = min(most[0], (len(ids) + 1) // 2)
            parts = [dealt[:cut], dealt[cut : cut + most[1]]]
            if not parts[1] and draw.random() < 0.5:
                parts.reverse()
            elif parts[1] and draw.random() < 0.3:
                parts[draw.random() < 0.5] = []
            for table, part in zip(tables, parts, strict=True):
                table.update(part)
        truth = {pair for a, b in whole.truth for pair in ((a, b), (b, a))}
        task = Task(*(only(whole.task.left, ids) for ids in tables))
        yield name, Case(task, {(a, b) for a, b in truth if a in tables[0] and b in tables[1]})


def keeping(case: Case, ids: Iterable[str]) -> Case:
    kept = set(ids)
    tables = (table and only(table, kept) for table in (case.task.left, case.task.right))
    return Case(Task(*tables), {pair for pair in case.truth if kept.issuperset(pair)})


def _read(folder: Path, *names: str) -> Case:
    tables: list[Table] = [read_file(folder / f"{name}.csv", read_table) for name in names]
    with (folder / "truth.csv").open(encoding="utf-8") as file:
        return Case(Task(*tables), {(row["left_id"], row["right_id"]) for row in csv.DictReader(file)})


def _with_copies(table: Table) -> Case:
    """A real catalogue, whose series are full of records that are alike and not the same, with made-up duplicates."""
    title, draw = table.roles.index(Role.TITLE), random.Random(0)
    distinct = {re.sub(r"\W", "", row[title].casefold()): at for at, row in enumerate(table.rows)}
    ids, rows, entities = [], [], []
    for at in distinct.values():
        copies = [restated(table.rows[at], table.roles, draw) for _ in range(draw.choice([0, 0, 0, 1, 1, 2]))]
        rows += [table.rows[at], *copies]
        entities.append([f"{table.ids[at]}-{copy}" for copy in range(len(copies) + 1)])
        ids += entities[-1]
    return Case(Task(replace(table, ids=ids, rows=rows)), _inside(entities))


def _entities(case: Case) -> list[Entity]:
    entity = {id_: [id_] for id_ in chain(case.task.left.ids, case.task.other.ids)}
    for a, b in sorted(case.truth):
        if entity[a] is not entity[b]:
            merged = entity[a] + entity[b]
            entity |= dict.fromkeys(merged, merged)
    return sorted(sorted(ids) for id_, ids in entity.items() if id_ == ids[0])


def _first(entities: Sequence[Entity], records: int) -> list[Entity]:
    """As many as hold that many records."""
    return [ids for ids in entities if (records := records - len(ids)) + len(ids) > 0]


def _inside(entities: Iterable[Entity]) -> set[Pair]:
    return {pair for ids in entities for pair in combinations(ids, 2)}
