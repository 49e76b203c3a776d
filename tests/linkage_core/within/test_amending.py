from dataclasses import replace

import numpy as np
import pytest

from linkage_core import pipeline
from linkage_core.arrays import gather, places_among, select
from linkage_core.links import links
from linkage_core.methods import amending
from linkage_core.methods.amending import NEW, Amending, amended_pairs, amended_terms, can_amend
from linkage_core.resolution.candidates import pair_keys
from linkage_core.task import Settings, Task


def digests(task):
    tables = enumerate(filter(None, [task.left, task.right]))
    return np.array([hash((side, id_, *row)) for side, it in tables for id_, row in zip(it.ids, it.rows, strict=True)])


def amended(before, after):
    earlier = pipeline.run(pipeline.stages(before))
    method = Amending(after)
    amendment = method.amend(earlier["analyse"], places_among(digests(before), digests(after)))
    chunks = (select(earlier["align"], slice(at, at + 700)) for at in range(0, len(earlier["align"]["left"]), 700))
    done = {
        "analyse": amended_terms(earlier["analyse"], amendment),
        "retrieve": {},
        "align": gather(amended_pairs(chunks, amendment)),
    }
    return pipeline.run(pipeline.stages(after, method), done)


def edited(table, dropped=(), **rows):
    records = dict(zip(table.ids, table.rows, strict=True)) | rows
    return replace(table, ids=[*records.keys() - dropped], rows=[records[id_] for id_ in records.keys() - dropped])


def matches(task, results):
    return {link[:2]: link.evidence for link in links(task, results) if link.match}


@pytest.mark.parametrize("deduplicates", [False, True])
def test_added_changed_and_dropped_records_get_the_matches_and_evidence_of_a_full_run(library, deduplicates):
    untitled = ["Untitled", *library.works[9][1:]]
    left, right = library.table(a=range(140)), library.table(b=range(5, 145))
    newer_left = edited(left, {"a20"}, a142=library.works[142], a147=library.works[147], a9=untitled)
    newer_right = edited(right, {"b30"}, b2=library.copy(2), b147=library.copy(147), b9=untitled, b7=library.copy(149))
    before, after = (
        Task(replace(a, ids=[*a.ids, *b.ids], rows=[*a.rows, *b.rows])) if deduplicates else Task(a, b)
        for a, b in ((left, right), (newer_left, newer_right))
    )
    results = amended(before, after)
    found = matches(after, results)
    assert found == matches(after, pipeline.run(pipeline.stages(after)))
    assert {("a142", "b142"), ("a2", "b2"), ("a147", "b147")} <= found.keys()
    assert not {("a7", "b7"), ("a9", "b9")} & found.keys()
    assert (np.diff(pair_keys(results["align"])) > 0).all()


def test_a_new_record_finds_one_by_words_that_nothing_else_had(library):
    alone = ["Xyzzyq Quuxwv", "", "", ""]
    before = Task(library.table(a=range(150)), edited(library.table(b=range(150)), old=alone))
    after = Task(edited(before.left, new=alone), before.right)
    assert ("new", "old") in matches(after, amended(before, after))


def test_unchanged_records_have_the_features_that_they_had(library):
    task = Task(library.table(a=range(150)), library.table(b=range(150)))
    earlier = pipeline.run(pipeline.stages(task)[:3])
    some = select(earlier["align"], slice(None, None, 37))
    again = Amending(task).align(earlier["analyse"], some["left"], some["right"])
    np.testing.assert_allclose(again, some["features"], atol=2e-3)


def test_dropping_records_alone_needs_no_new_pair(library):
    before = Task(library.table(a=range(150), b=range(150)))
    after = Task(edited(before.left, {"a0", "b149"}))
    assert matches(after, amended(before, after)).keys() == library.truth(after)


def test_only_a_few_changes_to_large_tables_are_amended(library, monkeypatch):
    task = Task(library.table(a=range(150), b=range(150)))
    terms, places = pipeline.run(pipeline.stages(task)[:1])["analyse"], np.arange(300)
    assert not can_amend(task, terms, places)
    monkeypatch.setattr(amending, "FEWEST_RECORDS", 100)
    assert can_amend(task, terms, np.where(places < 5, NEW, places))
    assert not can_amend(task, terms, np.where(places < 20, NEW, places))
    assert not can_amend(task, terms, places[20:])
    assert not can_amend(replace(task, settings=Settings(method="crf-svm")), terms, places)
    emptied = replace(task.left, rows=[[*row[:3], ""] for row in task.left.rows])
    assert not can_amend(Task(emptied), terms, places)
