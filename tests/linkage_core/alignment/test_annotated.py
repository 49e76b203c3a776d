import json

import pytest

from linkage_core.alignment.annotated import Annotated, Piece, as_table, read_annotated
from linkage_core.errors import InputError

LINE = {
    "left": {"作品名": "蒲原 夜之雪"},
    "right": {"title": "Snowy Night, Snow on Snow", "year": "1833"},
    "terms": [["夜", "Night"], ["雪", ["Snow", 2]]],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_quoted_pieces_become_spans_that_are_stored_without_loss(encoding):
    (annotated,) = read_annotated((json.dumps(LINE, ensure_ascii=False) + "\r\n\r\n").encode(encoding))
    assert annotated.terms[1] == (Piece("作品名", 5, 6), Piece("title", 21, 25))
    assert annotated.crosses_languages
    assert Annotated.from_json(json.loads(json.dumps(annotated.to_json()))) == annotated


def test_records_with_different_columns_share_a_table():
    annotated = Annotated.from_json(LINE)
    table = as_table([annotated.right, annotated.left])
    assert dict(zip(table.columns, table.rows[1], strict=True)) == {"作品名": "蒲原 夜之雪", "title": "", "year": ""}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "Line 2 is not JSON"),
        ("[]", "Line 2: An alignment needs"),
        (json.dumps(LINE | {"terms": [["月", "Night"]]}), "Line 2: “月” is not in its record"),
        (json.dumps(LINE | {"terms": [["夜", ["title", 3, 99]]]}), "is not in its record"),
    ],
)
def test_a_bad_line_is_named(line, message):
    with pytest.raises(InputError, match=message):
        read_annotated(f"{json.dumps(LINE)}\n{line}".encode())
