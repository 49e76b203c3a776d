import gzip

import pytest

from linkage_core.errors import InputError
from linkage_core.tables import ReadOptions, read_table
from linkage_core.tables.preview import preview, preview_start

GUESS = ReadOptions()
FAULTY = b'id,title\n1,Snow\n\n1,Rain\n3,Moon,Night\n,Wind\n5,"Wave"s\n6,\n'


def rows_of(problems):
    return [problem.values["row"] for problem in problems]


def test_every_problem_is_listed_by_its_row():
    found = preview(FAULTY, GUESS)
    assert (rows_of(found.problems), rows_of(found.warnings)) == ([4, 5, 6, 7], [8])
    assert found.row_numbers == [2, 4, 5, 6, 8]
    assert rows_of(preview(FAULTY, ReadOptions(id_column="")).problems) == [5, 7]


def test_what_was_said_about_columns_that_are_gone_is_passed_over():
    found = preview(FAULTY, ReadOptions(header_row=0, id_column="id", roles={"title": "artist", "(2)": "series"}))
    assert (found.table.columns[1], found.table.roles[1]) == ("(2)", "series")


def test_a_row_that_has_slipped_is_pointed_out():
    text = "title,place,,\n" + "".join(f"Hall {n},Tokyo,,\n" for n in range(20)) + "Hall,,,Tokyo\n"
    assert rows_of(preview(text.encode(), GUESS).warnings) == [22]


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_start_of_a_file_is_read_like_the_whole_wherever_it_is_cut(encoding, pack):
    data = pack(
        ("id,作品名,備考\r\n" + "".join(f'{n},上野{n**9},"桜\r\n満開"\r\n' for n in range(60))).encode(encoding)
    )
    whole = read_table(data)
    for cut in range(len(data) // 2, len(data) // 2 + 60):
        found = preview_start(data[:cut], GUESS)
        assert (found.table.rows, found.table.roles, found.problems) == (whole.rows[:10], whole.roles, [])


def test_the_start_of_json_is_not_enough():
    with pytest.raises(InputError, match="not valid JSON"):
        preview_start(b'[\n{"title": "Snow"},\n{"title": "Rain"},\n{"ti', GUESS)
