import csv
import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkage_core import InputError
from linkage_core.tables import ReadOptions, Role, read, read_table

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
        (CLEAN + "合計,,,,4\n").encode(),
        f"```csv\n{CLEAN}```\n".encode(),
        ("sep=;\n" + saved([HEADER, *ROWS], ";")).encode(),
        saved([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]).encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    table = read_table(data)
    assert (table.columns, table.rows, table.roles, table.language) == (HEADER, ROWS, ROLES, "ja")
    assert table.ids == ["0033", "9e42", "1921.10", "A-4"]


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("cp932", "髙橋①～"),
        ("cp932", "神奈川沖浪裏"),
        ("euc_jp", "神奈川沖浪裏"),
        ("utf-8", "Tōkaidō 雪"),
        ("cp1252", "Café at Nîmes – “Été”"),
    ],
)
@pytest.mark.parametrize("plain_rows", [2, 5000])
def test_the_first_letter_beyond_ascii_may_come_late(encoding, title, plain_rows):
    rows = [["id", "title"], *([f"a{n}", f"Print number {n}"] for n in range(plain_rows)), ["z", title], ["y", "End"]]
    assert read_table(saved(rows).encode(encoding)).rows == rows[1:]


def test_cells_keep_their_line_breaks_and_html_and_wide_spaces_are_empty():
    table = read_table('ID,TITLE,Artist\n\u3000,\u3000,\u3000\n1,"<i>Snow</i><br>\r\nat night",\u3000\n'.encode())
    assert (table.rows, " ".join(table.roles)) == ([["1", "<i>Snow</i><br>\r\nat night", "\u3000"]], "id title artist")


@pytest.mark.parametrize(
    ("role", "headers"),
    [
        (Role.TITLE, "作品名,資料名,題名,名称,収蔵品名,Title of work,object_title"),
        (Role.SERIES, "シリーズ名,Series Title"),
        (Role.ARTIST, "作者,作\u3000者,絵師,作者名,Artist Display Name,artist_title"),
        (Role.DATE, "制作年,時代世紀,Object Date"),
        (Role.ID, "資料番号,収蔵品番号,Object Number,ACCESSION NO."),
        (Role.IGNORED, "所蔵者,所蔵館名称,機関名称,Holder,Museum Name,Institution Name"),
        (Role.OTHER, "材質,技法名称,Medium,medium_title,department_title,作品名かな,date_acquired,作者生年"),
    ],
)
def test_headers_name_their_roles(role, headers):
    for header in headers.split(","):
        assert read_table(f"{header},notes\nx,y\n".encode()).roles[0] is role, header


def test_the_holder_and_the_medium_are_never_the_title():
    rows = [[f"P{n}", "The Museum of Fine Prints", "Woodblock print; ink and colour on paper"] for n in range(5)]
    assert Role.TITLE not in read_table(saved([list("abc"), *rows]).encode()).roles


def test_japanese_and_english_titles_are_both_compared_and_others_beside_them_are_not():
    table = read_table("id,作品名,Title,作品名,title_ko\n1,凱風快晴,Red Fuji,凯风快晴,개풍쾌청\n".encode())
    assert (table.language, table.roles) == ("ja", ["id", "title", "title", "other", "other"])


def test_the_guesses_are_reported():
    _, layout = read(("目録\n\n" + saved([HEADER, *ROWS], ";")).encode("cp932"))
    assert (layout.format, layout.encoding, layout.separator, layout.header_row) == ("CSV", "cp932", ";", 3)


def test_every_guess_can_be_overridden():
    data = "id:title:date\nid:code:Город\n1:b:Москва\n1:c:Тверь\n".encode("koi8-r")
    options = ReadOptions("koi8-r", ":", header_row=2, id_column="Code", language="ja", roles={"Город": "artist"})
    table = read_table(data, options)
    assert (table.ids, table.language, table.roles) == (["b", "c"], "ja", ["other", "id", "artist"])
    assert table.rows[0] == ["1", "b", "Москва"]
    assert len(read_table(b"id,title\n1,a\n1,b\n", ReadOptions(id_column=""))) == 2
    assert read_table(b"7,Red Fuji\n9,Snow\n", ReadOptions(header_row=0)).ids == ["7", "9"]
    assert read_table(b"Red Fuji\nSnow, Moon\n", ReadOptions(separator="none")).rows == [["Red Fuji"], ["Snow, Moon"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "ascii"}, "Line 1 is not ascii"),
        ({"encoding": "zlib"}, "not an encoding"),
        ({"separator": "tabs"}, "not one of: comma, tab"),
        ({"header_row": 9}, "Row 9 is empty"),
        ({"id_column": "絵師"}, "Row 3 repeats the id"),
        ({"roles": {"題": "title"}}, "no column “題”. The columns are: 資料番号"),
        ({"roles": {"絵師": "painter"}}, "not one of: id, title"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        read_table(CLEAN.encode(), ReadOptions(**options))


def test_roles_come_from_the_values_when_the_header_says_nothing():
    rows = [[*row, "東京国立博物館"] for row in ROWS]
    assert read_table(saved([list("abcdef"), *rows]).encode()).roles == [*ROLES, Role.IGNORED]


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("Exported:,2027-01-04\nTitle:,Our prints\n\nid,title\n1,Snow\n", [["1", "Snow"]]),
        ("作品情報,,作者情報\n資料番号,作品名,作者\n1,雪,広重\n", [["1", "雪", "広重"]]),
        ("所蔵品一覧\n作品名\n雪\n", [["雪"]]),
        ("<ID>,<作品名>\n1,雪\n", [["1", "雪"]]),
    ],
)
def test_the_header_is_found(content, rows):
    assert read_table(content.encode()).rows == rows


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


def test_empty_and_repeated_header_cells_get_names_unless_the_column_is_empty_too():
    assert read_table(b"id,title,,title,,\n1,a,b,c,,\n").columns == ["id", "title", "(3)", "title (4)"]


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
        (CLEAN.encode()[:-2], "Line 5 is not utf-8"),
        (b"title\nSnow, Moon\nRain\n", "Row 2 has 2 cells"),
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


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(*[st.text('a1 ,;|\t"\r\n\u2028浪', max_size=8)] * 2), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_a_csv_writer_wrote_is_read_back_exactly(cells, separator, encoding):
    rows, file = [[f"00{at}", *row] for at, row in enumerate(cells)], io.StringIO()
    csv.writer(file, delimiter=separator).writerows([["id", "title", "artist"], *rows])
    assert read_table(file.getvalue().encode(encoding)).rows == rows
