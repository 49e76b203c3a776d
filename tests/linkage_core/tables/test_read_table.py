import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkage_core import InputError
from linkage_core.tables import Role, read_table

ROWS = [
    ["0033", "神奈川沖浪裏", "冨嶽三十六景", "葛飾北斎", "天保2年"],
    ["9e42", "凱風快晴", "冨嶽三十六景", "葛飾北斎", "天保3年"],
    ["1921.10", "蒲原　夜之雪", "東海道五十三次", "歌川広重", "天保4年"],
    ["A-4", "庄野　白雨", "東海道五十三次", "歌川広重", "天保4年"],
]
HEADER = ["資料番号", "作品名", "シリーズ名", "絵師", "制作年"]
ROLES = [Role.ID, Role.TITLE, Role.SERIES, Role.ARTIST, Role.DATE]


def saved(rows, separator=",", newline="\n"):
    return "".join(separator.join(row) + newline for row in rows)


CLEAN = saved([HEADER, *ROWS])


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp")),
        *(saved([HEADER, *ROWS], separator).encode() for separator in (";", "\t", ", ")),
        *(saved([HEADER, *ROWS], newline=newline).encode() for newline in ("\r\n", "\r", "\n\n", "\n,,,,\n")),
        ("Museum export,,,,\n\n" + CLEAN).encode(),
        ("sep=;\n" + saved([HEADER, *ROWS], ";")).encode(),
        saved([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]).encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    table = read_table(data)
    assert (table.columns, table.rows, table.roles, table.language) == (HEADER, ROWS, ROLES, "ja")
    assert table.ids == ["0033", "9e42", "1921.10", "A-4"]


def test_roles_come_from_the_values_when_the_header_says_nothing():
    rows = [[*row, "東京国立博物館"] for row in ROWS]
    assert read_table(saved([list("abcdef"), *rows]).encode()).roles == [*ROLES, Role.IGNORED]


def test_english_headers():
    header = "Object Number,Department,TITLE,Portfolio,artistDisplayName,Artist Nationality,Object Date,Repository"
    table = read_table(f"{header}\nJP1,Asian Art,Red Fuji,Views,Hokusai,Japanese,1831,The Met\n".encode())
    assert table.language == "en"
    assert " ".join(table.roles) == "id other title series artist other date ignored"


def test_without_a_usable_id_column_ids_follow_the_content_and_not_the_row():
    rows = [["1", "Red Fuji"], ["1", "Red Fuji"], ["2", "Night Snow"]]
    table = read_table(saved([["No", "title"], *rows]).encode())
    reordered = read_table(saved([["No", "title"], *reversed(rows)]).encode())
    assert len(set(table.ids)) == 3
    assert table.sorted_by_id() == reordered.sorted_by_id()


def test_empty_and_repeated_header_cells_get_names():
    assert read_table(b"id,title,,title\n1,a,b,c\n").columns == ["id", "title", "(3)", "title (4)"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty: row 1"),
        (b" \n,,\n", "empty: row 1"),
        (b"id,title\n", "column names in row 1 but no records"),
        (b"%PDF-1.7\n1 0 obj\n", "not a table: row 1"),
        (b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(500), "not a table: row 1"),
        (b"<!doctype html><p>a, b</p>\n<p>c, d</p>", "not a table: row 1"),
        (b"Dear all,\nthe list follows next week.\nBest wishes\n", "not a table: row 1"),
        (b"Museum notes\nWe met on Monday.\nNothing was decided.\n", "not a table: row 1"),
        (b'id,title\n7,"two\nlines"\n\n8,b\n7,c\n', "Row 5 repeats the id “7” of row 2"),
        (b"id,title\n7,a\n,b\n", "Row 3 has no value in the id column"),
        (b"id,title\n7,a\n8,Snow, Moon\n", "Row 3 has 3 cells"),
        (b'id,title\n7,a\n8,"Snow\n9,b\n', "Row 3 has a quotation mark"),
        (b"1,Red Fuji,1831\n2,Night Snow,1833\n", "Row 1 looks like a record"),
    ],
)
def test_bad_files_name_the_cause_and_the_row(data, message):
    with pytest.raises(InputError, match=message):
        read_table(data)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.binary(max_size=60) | st.text('id,title;\t"\n\r 1浪', max_size=60).map(str.encode))
def test_any_bytes_give_a_whole_table_or_a_message(data):
    try:
        table = read_table(data)
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert len(set(table.ids)) == len(table.rows) > 0
        assert {len(row) for row in table.rows} == {len(table.columns)} == {len(table.roles)}
