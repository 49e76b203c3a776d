import random
from pathlib import Path

import pytest

from linkage_core import pipeline
from linkage_core.links import links
from linkage_core.matching import catalogue
from linkage_core.matching.catalogue import Catalogue
from linkage_core.matching.pair import align_records
from linkage_core.matching.records import lone_record
from linkage_core.tables import Role, Table, read_table
from linkage_core.task import GlossaryEntry, Settings, Task

SAMPLE = Path(__file__).parents[3] / "linkserver/dashboard/sample"
JAPANESE, ENGLISH = (read_table((SAMPLE / name).read_bytes()) for name in ("ja.csv", "en.csv"))


def made_up(count, kept):
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnop", k=7)) for _ in range(400)]
    rows = [[" ".join(chance.sample(words, 6)[:kept])] for _ in range(count)]
    return Table(["title"], [Role.TITLE], "en", [f"{at:04}" for at in range(count)], rows)


def titled(title):
    return lone_record({"title": title}, {})


@pytest.mark.parametrize(
    ("left", "right"), [(JAPANESE, ENGLISH), (ENGLISH, JAPANESE), (made_up(20, 5), made_up(300, 6))]
)
def test_a_record_alone_gets_the_partner_that_a_whole_run_gives_it(left, right, monkeypatch):
    monkeypatch.setattr(catalogue, "BACKGROUND", 50)
    monkeypatch.setattr(catalogue, "MEANING_SHORTLIST", 5)
    task, stored, roles = Task(left, right), Catalogue(right), dict(zip(left.columns, left.roles, strict=True))
    whole = [link for link in links(task, pipeline.run(pipeline.stages(task))) if link.rank == 1 and link.match]
    rows = dict(zip(left.ids, left.rows, strict=True))
    records = [lone_record(dict(zip(left.columns, rows[link.left_id], strict=True)), roles) for link in whole]
    alone = [stored.match(record, Settings(top=2))[0] for record in records]
    assert len(whole) >= 18
    assert [link.right_id for link in alone] == [link.right_id for link in whole]
    assert sum(link.match for link in alone) >= 0.85 * len(whole)


@pytest.mark.parametrize("table", [JAPANESE, ENGLISH])
@pytest.mark.parametrize("title", ["", "Untitled", "無題", "?!", "ゑ", "qzqzqz", "\0", "雪" * 5000, "a " * 5000])
def test_a_record_that_says_little_matches_nothing(table, title):
    assert not any(link.match and link.probability > 0.9 for link in Catalogue(table).match(titled(title)))


def test_the_glossary_counts_in_both_directions():
    glossary = [GlossaryEntry("凱風", "Zephyrine")]
    assert Catalogue(JAPANESE).match(titled("Zephyrine")) == []
    assert Catalogue(JAPANESE, glossary=glossary).match(titled("Zephyrine"))[0].right_id == "J-002"
    english = Table(["title"], [Role.TITLE], "en", ["a", "b"], [["Zephyrine"], ["Moon"]])
    assert Catalogue(english, glossary=glossary).match(titled("凱風"))[0].right_id == "a"


def test_a_lone_records_columns_are_known_by_their_names():
    assert lone_record({"絵師": "広重", "x": "雪", "y": ""}, {}).roles == {"絵師": "artist", "x": "title", "y": "other"}
    assert lone_record({"x": "広重", "name": "雪"}, {"x": "artist"}).roles == {"x": "artist", "name": "title"}


@pytest.mark.parametrize(("title", "expected"), [("夜の雪", ("雪", "meaning")), ("Snow at night", ("Snow", "equal"))])
def test_any_two_records_are_aligned(title, expected):
    left, right = titled(title), titled("Night Snow")
    quoted = [terms.quoting(left.values, right.values) for terms in align_records(left, right)]
    assert [(one["left_text"], one["reason"]) for one in quoted if one["right_text"] == "Snow"] == [expected]
