import csv
import io
import zipfile
from itertools import count, islice

from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from linkage_core.exports import xlsx
from linkage_core.exports.content import Item, Side
from linkage_core.exports.sheets import table_rows
from linkage_core.exports.text import csv_file
from linkage_core.exports.xlsx import xlsx_file

AWKWARD = ["0033", "9e42", "1921.10", "髙①～𠮷", " a\r\nb ", "<b>&", "_x0041_", "\x00\x0b", "=1+1", "+a", "-1", "@b"]


def sheets(rows):
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(b"".join(xlsx_file(rows))))
    return [workbook.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in workbook.sheet_names]


def test_a_workbook_keeps_text_as_text_and_holds_no_formula():
    rows = [AWKWARD * 3, [0.5, None, *AWKWARD * 3][:36]]
    assert sheets(rows) == [[AWKWARD * 3, [0.5, "", *AWKWARD * 3][:36]]]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(b"".join(xlsx_file(rows)))).read("xl/worksheets/sheet1.xml")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.text(min_size=1), min_size=1, max_size=4))
def test_any_text_comes_back_from_a_workbook(row):
    assert sheets([row]) == [[row]]


def test_what_is_past_excels_limits_still_opens(monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 3)
    assert sheets([["h"], *"abcd"]) == [[["h"], ["a"], ["b"]], [["h"], ["c"], ["d"]]]
    assert sheets([["𠮷" * 20_000]]) == [[["𠮷" * 16_383 + "…"]]]


def test_a_csv_file_tells_excel_its_encoding_and_runs_no_formula():
    data = b"".join(csv_file([["=h", "髙"], ["+1", "-1", "@a", "\t=1", "＝1", "a=b", "0033", 0.5, None]]))
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig")))) == [
        ["'=h", "髙"],
        ["'+1", "'-1", "'@a", "'\t=1", "'＝1", "a=b", "0033", "0.5", ""],
    ]


def test_both_are_sent_before_their_rows_end():
    for write in csv_file, xlsx_file:
        assert all(islice(write([str(number**3)] for number in count()), 3))


def test_a_table_that_was_exported_before_keeps_its_old_link_columns():
    header, row = table_rows(Side("x", ["id", "link_id"], ""), [(Item("1", "", ["1", "old"]), [])])
    assert (header[:3], row[:3]) == (["id", "link_id", "link_id_2"], ["1", "old", ""])
