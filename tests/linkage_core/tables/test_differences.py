import pytest

from linkage_core import InputError
from linkage_core.tables import ReadOptions, read_grid, read_table
from linkage_core.tables.differences import Comparison

OLD = "Object Number,title,notes,link\n1,Snow,torn,a\n2,Rain,,b\n3,Moon,,c\n"
WITHOUT_IDS = "title,notes\nSnow,torn\nSnow,torn\nRain,\nMoon,faded\n"


def compare(old, new, retired=(), **options):
    return Comparison(read_table(old.encode(), ReadOptions(**options)), set(retired), read_grid(new.encode()))


def outcome(comparison):
    return {change.id: (change.kind, change.matters) for change in comparison.changes()}


def test_the_same_file_changes_nothing():
    assert outcome(compare(OLD, OLD)) == outcome(compare(WITHOUT_IDS, WITHOUT_IDS)) == {}


def test_only_a_change_to_what_is_compared_matters_to_decisions():
    new = "Object Number,title,notes,link\n1,Night Snow,torn,a\n2,Rain,,moved\n4,Sun,,d\n"
    assert outcome(compare(OLD, new)) == {
        "1": ("changed", True),
        "2": ("changed", False),
        "3": ("removed", True),
        "4": ("added", False),
    }
    assert next(compare(OLD, new).changes()).differences == [("title", "Snow", "Night Snow")]


def test_columns_may_be_added_dropped_renamed_and_reordered():
    comparison = compare(OLD, "date,作品名,OBJECT_NUMBER,link\n1831,Snow ,1,a\n1832,Storm,2,b\n", retired={"3"})
    assert comparison.columns() == {
        "added": ["date"],
        "dropped": ["notes"],
        "renamed": ["Object Number → OBJECT_NUMBER", "title → 作品名"],
    }
    assert outcome(comparison) == {"1": ("rearranged", False), "2": ("changed", True), "3": ("rearranged", False)}
    assert list(comparison.changes())[-1][2:4] == (["", "Moon", "3", "c"], True)


def test_swapping_two_headers_over_the_same_cells_is_a_change():
    assert outcome(compare("id,title,notes\n1,a,b\n", "id,notes,title\n1,a,b\n")) == {"1": ("changed", True)}


def test_a_retired_record_returns_as_itself():
    assert outcome(compare(OLD, OLD, retired={"2"})) == {"2": ("added", False)}


def test_chosen_roles_and_language_are_kept():
    new = compare(OLD, OLD, language="ja", roles={"notes": "artist"}).new
    assert (new.language, new.roles[2]) == ("ja", "artist")


def test_without_ids_records_are_known_by_the_columns_that_both_files_have():
    snow, second_snow, rain, moon = read_table(WITHOUT_IDS.encode()).ids
    comparison = compare(WITHOUT_IDS, "date,notes,title\n1,restored,Moon\n2,,Sun\n3,torn,Snow\n4,,Rain\n")
    assert [comparison.new.ids[at] for at in (0, 2, 3)] == [moon, snow, rain]
    found = outcome(comparison)
    assert [found[id_][0] for id_ in (moon, second_snow, comparison.new.ids[1])] == ["changed", "removed", "added"]


def test_one_more_copy_of_a_record_gets_an_id_of_its_own():
    comparison = compare(WITHOUT_IDS, WITHOUT_IDS + "Snow,torn\n")
    assert len(set(comparison.new.ids)) == 5
    assert list(outcome(comparison).values()) == [("added", False)]


@pytest.mark.parametrize(
    ("new", "message"),
    [("title\nSnow\n", "lacks the column “Object Number”"), ("Object Number,title\n1,a\n1,b\n", "repeats the id “1”")],
)
def test_a_file_whose_records_cannot_be_told_is_refused(new, message):
    with pytest.raises(InputError, match=message):
        compare(OLD, new)
