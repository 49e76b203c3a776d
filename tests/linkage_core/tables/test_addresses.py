import pytest

from linkage_core.tables import Role, read_table
from linkage_core.tables.addresses import guess_addresses, picture_file, web_address


@pytest.mark.parametrize(
    ("cell", "address"),
    [
        (" https://museum.example/a?b=1,2;c ", "https://museum.example/a?b=1,2;c"),
        ("http://museum.example/1.jpg; http://museum.example/2.jpg", "http://museum.example/1.jpg"),
        ("https://museum.example/1.jpg|https://museum.example/2.jpg", "https://museum.example/1.jpg"),
        ("https://museum.example/full/200,/0/default.jpg", "https://museum.example/full/200,/0/default.jpg"),
        ("javascript:alert(1)//https://museum.example", ""),
        ("//museum.example/1.jpg", ""),
        ("https:///admin/", ""),
        ("data:image/png;base64,AAAA", ""),
    ],
)
def test_only_a_web_address_is_taken_from_a_cell(cell, address):
    assert web_address(cell) == address


def test_a_cell_names_its_first_file():
    cells = "波 1.JPG, 波 2.JPG", r"C:\scans\a.b.tif", "A-12; A-13", " "
    assert list(map(picture_file, cells)) == ["波 1.JPG", r"C:\scans\a.b.tif", "A-12", ""]


@pytest.mark.parametrize(
    ("columns", "guess"),
    [
        ({"a": "https://m.example/#.jpg", "b": "https://m.example/works/#"}, ("a", "b")),
        ({"thumbnail": "https://m.example/s/#", "imageUrl": "https://m.example/l/#"}, ("imageUrl", None)),
        ({"Artist ULAN URL": "https://a.example/#", "Link Resource": "https://m.example/#"}, (None, "Link Resource")),
        ({"@id": "https://m.example/#/manifest", "terms": "https://m.example/reuse"}, (None, None)),
        ({"ファイル名": "浮世絵#.tif", "画像": ""}, ("ファイル名", None)),
    ],
)
def test_pictures_and_pages_are_told_from_other_addresses(columns, guess):
    rows = [[cell.replace("#", str(number)) for cell in columns.values()] for number in range(4)]
    assert guess_addresses(list(columns), rows) == guess


def test_file_names_are_not_compared():
    table = read_table(b"id,scan,what\n1,the great wave front.jpg,Wave\n2,red fuji front.jpg,Fuji\n")
    assert table.roles == [Role.ID, Role.IGNORED, Role.TITLE]
