import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from linkage_core import InputError, link, read
from tests.linkserver.serving import LEFT, RIGHT, ROOT


@pytest.fixture
def paths(tmp_path):
    for name, text in ("left.csv", LEFT), ("right.csv", RIGHT):
        (tmp_path / name).write_text(text)
    return tmp_path / "left.csv", str(tmp_path / "right.csv")


def test_paths_lists_and_frames_give_the_same_links(paths):
    frames = [pd.read_csv(path) for path in paths]  # the missing year makes the left dates floats
    expected = link(*paths)
    assert (expected[0].left_id, expected[0].right["title"]) == ("0033", "Kanbara: Night Snow")
    assert ("Hiroshige", "Hiroshige", "equal") in expected[0].aligned()
    assert link(*frames) == expected
    assert link(*(frame.set_index("id") for frame in frames)) == expected
    assert link(frames[0].to_dict("records"), iter(frames[1].to_dict("records"))) == expected
    assert link(*map(read, paths)) == expected


@pytest.mark.parametrize(
    "labels", [{("a3", "b3"): False}, pd.DataFrame([{"left_id": "a3", "right_id": "b3", "label": 0}])]
)
def test_labels_need_no_file(paths, labels):
    assert [found.match for found in link(*paths, labels=labels) if found[:2] == ("a3", "b3")] == [False]


def test_values_of_any_type_become_the_text_that_a_file_would_hold():
    record = {
        "id": np.int64(7),
        "date": pd.Timestamp("1931-02-03"),
        "sold": pd.NaT,
        "by": {"name": ["A", "B"]},
        5: pd.NA,
    }
    table = read([record])
    assert (table.columns, table.rows) == (
        ["id", "date", "sold", "by.name", "5"],
        [["7", "1931-02-03", "", "A; B", ""]],
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([], "no records"),
        (pd.DataFrame(), "no records"),
        (7, "a list of dicts"),
        ("missing.csv", "missing.csv: No such"),
    ],
)
def test_bad_input_is_an_input_error(source, message):
    with pytest.raises(InputError, match=message):
        link(source)


def test_reading_imports_no_heavy_library():
    code = "import sys, linkage_core; linkage_core.read([{'title': 'Snow'}]); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "linkage_core.tables" in imported
    assert not {"pandas", "numba", "python_calamine", "defusedxml", "django"} & set(imported)
