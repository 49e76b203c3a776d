import datetime
import gzip
import io
import json
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from odf import opendocument, table, text

from linkage_core import InputError
from linkage_core.tables import ReadOptions, Role, read, read_table
from tests.linkage_core.tables.test_read_table import CLEAN, HEADER, ROWS

RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
TABLE = [HEADER, *ROWS]


def written(workbook):
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def excel(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return workbook


def xls(rows):
    workbook = xlwt.Workbook()
    sheet, plain, dated = workbook.add_sheet("一覧"), xlwt.easyxf(), xlwt.easyxf(num_format_str="yyyy/m/d")
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            sheet.write(y, x, cell, dated if isinstance(cell, datetime.date) else plain)
    return written(workbook)


def ods(rows):
    document, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="一覧")
    for row in rows:
        sheet.addElement(line := table.TableRow())
        for value in row:
            if isinstance(value, datetime.date):
                cell = table.TableCell(valuetype="date", datevalue=value.isoformat())
            elif isinstance(value, int):
                cell = table.TableCell(valuetype="float", value=value)
            else:
                cell = table.TableCell(valuetype="string")
            cell.addElement(text.P(text=str(value)))
            line.addElement(cell)
    document.spreadsheet.addElement(sheet)
    return written(document)


def xlsx(rows):
    return written(excel(一覧=rows))


def xml(records, encoding="UTF-8"):
    fields = ("".join(f"<{name}>{escape(value)}</{name}>" for name, value in record.items()) for record in records)
    body = "".join(f"<item>{record}</item>\n" for record in fields)
    return f'<?xml version="1.0" encoding="{encoding}"?>\n<export><made>today</made><all>{body}</all></export>'


FILES = {
    "csv": lambda: CLEAN.encode(),
    "xlsx": lambda: xlsx(TABLE),
    "xls": lambda: xls(TABLE),
    "ods": lambda: ods(TABLE),
    "xlsx with a title": lambda: xlsx([[], [None, "所蔵品目録"], ["\u3000"], *([None, *row] for row in TABLE)]),
    "json": lambda: json.dumps(RECORDS).encode(),
    "json in utf-16": lambda: json.dumps(RECORDS, ensure_ascii=False, indent=2).encode("utf-16"),
    "json from an api": lambda: json.dumps({"title": "Our prints", "page": {"total": 4, "data": RECORDS}}).encode(),
    "json rows": lambda: json.dumps(TABLE).encode(),
    "json columns": lambda: json.dumps({name: dict(enumerate(r[name] for r in RECORDS)) for name in HEADER}).encode(),
    "json lines": lambda: "\r\n".join(map(json.dumps, RECORDS)).encode("utf-8-sig"),
    "xml": lambda: xml(RECORDS).encode(),
    "xml in shift_jis": lambda: xml(RECORDS, "Shift_JIS").encode("cp932"),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_table(name, pack):
    assert read_table(pack(FILES[name]())) == read_table(CLEAN.encode())


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_date_and_number_cells_read_as_they_show(save):
    rows = [["id", "title", "date"], [7, "Snow", datetime.date(1931, 2, 3)], [8, "Rain", 1857]]
    assert read_table(save(rows)).rows == [["7", "Snow", "1931-02-03"], ["8", "Rain", "1857"]]


def test_zeros_that_a_cells_format_adds_are_kept():
    workbook = excel(prints=[[], [None, "id", "title"], *([None, id_, "a"] for id_ in (33, 1921.1, 5.1, 1921.105))])
    for row, pattern in enumerate(["0000", "0.00", "General", "0.00"], 3):
        workbook["prints"].cell(row, 2).number_format = pattern
    assert read_table(written(workbook)).ids == ["0033", "1921.10", "5.1", "1921.105"]


def test_the_sheet_with_the_records_is_found_and_named():
    workbook = excel(
        notes=[["Read me"], ["Ask first."]], old=TABLE[:3], codes=[["code", "meaning"], ["a", "b"]], 一覧=TABLE
    )
    workbook["old"].sheet_state = "hidden"
    found, layout = read(written(workbook))
    assert (found.rows, layout.sheet, layout.sheets) == (ROWS, "一覧", ["notes", "old", "codes", "一覧"])


def test_two_sheets_of_records_need_a_choice():
    data = written(excel(prints=TABLE, paintings=TABLE[:3]))
    with pytest.raises(InputError, match="Several sheets hold a table: prints, paintings"):
        read_table(data)
    assert read_table(data, ReadOptions(sheet="Paintings")).rows == ROWS[:2]
    with pytest.raises(InputError, match=r"no sheet “books”.*prints, paintings"):
        read_table(data, ReadOptions(sheet="books"))


def test_nested_values_are_flattened_and_numbers_stay_as_written():
    record = """{"id": 1921.10, "title": [{"@language": "ja", "@value": "雪"}, {"@language": "en", "@value": "Snow"}],
        "creator": [{"name": "広重", "birth_date": 1797}, {"name": "国貞", "birth_date": null}], "shown": true,
        "metadata": [{"label": "制作年", "value": 9e42}]}"""
    found = read_table(record.encode())
    assert list(zip(found.columns, found.roles, found.rows[0], strict=True)) == [
        ("id", "id", "1921.10"),
        ("title.ja", "title", "雪"),
        ("title.en", "title", "Snow"),
        ("creator.name", "artist", "広重; 国貞"),
        ("creator.birth_date", "other", "1797"),
        ("shown", "other", "true"),
        ("制作年", "date", "9e42"),
    ]


def test_a_lone_record_is_not_mistaken_for_a_list_of_its_exhibitions():
    assert read_table(b'{"id": 7, "title": "Snow", "exhibitions": [{"title": "A"}, {"title": "B"}]}').ids == ["7"]


def test_records_may_be_keyed_by_their_ids():
    assert read_table(b'{"0033": {"title": "Snow"}, "9e42": {"title": "Rain"}}').ids == ["0033", "9e42"]


def oai(*metadata):
    records = "".join(
        f"<record><header><identifier>oai:m:{at}</identifier></header><metadata>{one}</metadata></record>"
        for at, one in enumerate(metadata)
    )
    deleted = '<record><header status="deleted"><identifier>oai:m:gone</identifier></header></record>'
    root = 'OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"'
    return f"<{root}><ListRecords>{records}{deleted}<resumptionToken/></ListRecords></OAI-PMH>".encode()


def test_dublin_core_from_oai_pmh():
    record = """<o:dc xmlns:o="http://www.openarchives.org/OAI/2.0/oai_dc/" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <dc:title>Snow &amp; Moon</dc:title><dc:creator>Hiroshige</dc:creator><dc:creator>Kunisada</dc:creator>
        <dc:date>1854</dc:date><dc:publisher>Maruya</dc:publisher></o:dc>"""
    found = read_table(oai(record, record))
    assert found.ids == ["oai:m:0", "oai:m:1"]
    assert found.rows[0][1:] == ["Snow & Moon", "Hiroshige; Kunisada", "1854", "Maruya"]
    assert " ".join(found.roles) == "id title artist date other"


LIDO = """<lido xmlns="http://www.lido-schema.org" xmlns:l="http://www.lido-schema.org"><lidoRecID>0033</lidoRecID>
<descriptiveMetadata xml:lang="en"><objectIdentificationWrap>
  <titleWrap><titleSet><appellationValue>Kanbara</appellationValue></titleSet>
    <titleSet l:type="series title"><appellationValue>Tokaido</appellationValue></titleSet></titleWrap>
  <repositoryWrap><repositorySet><repositoryName><legalBodyName><appellationValue>The Print Room</appellationValue>
    </legalBodyName></repositoryName></repositorySet></repositoryWrap></objectIdentificationWrap>
  <eventWrap><eventSet><event><eventType><term>Acquisition</term></eventType>
    <eventActor><displayActorInRole>A dealer</displayActorInRole></eventActor>
    <eventDate><displayDate>1950</displayDate></eventDate></event></eventSet>
  <eventSet><event><eventType><term>Production</term></eventType>
    <eventActor><actorInRole><actor><nameActorSet><appellationValue>Hiroshige</appellationValue></nameActorSet></actor>
    </actorInRole></eventActor>
    <eventDate><date><earliestDate>1833</earliestDate><latestDate>1834</latestDate></date></eventDate>
  </event></eventSet></eventWrap></descriptiveMetadata></lido>"""


@pytest.mark.parametrize("data", [LIDO.encode(), f"<lidoWrap>{LIDO}</lidoWrap>".encode(), oai(LIDO)])
def test_lido_gives_the_making_and_not_the_purchase(data):
    found = read_table(data)
    assert dict(zip(found.roles, found.rows[0], strict=True)) == {
        "id": "0033",
        "title": "Kanbara",
        "series": "Tokaido",
        "artist": "Hiroshige",
        "date": "1833–1834",
        "ignored": "The Print Room",
    }


CITATIONS = [
    "[1] Abe, K., Title and Date in Prints, Journal of Art, 1999.",
    '[2] B. Cole; D. Eto. "Waves, again". In Proc. of Prints, pp. 1-9, 2004.',
    "Ford, G., Snow at Night, Tokyo Press, 1987.",
    "山田花子『浮世絵の歴史』美術出版、1998年。",
]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(CITATIONS),
        "References\r\n\r\n" + "\r\n\r\n".join(CITATIONS),
        "".join('"{}"\n'.format(line.replace('"', '""')) for line in CITATIONS),
    ],
)
def test_a_plain_list_has_one_citation_on_each_line(content):
    found = read_table(content.encode())
    assert (found.rows, found.roles) == ([[line] for line in CITATIONS], [Role.TITLE])


@pytest.mark.parametrize("header", ["title, artist, date", "a, b, c"])
def test_a_table_typed_with_spaces_is_no_list_of_citations(header):
    rows = "Night Snow at Kanbara, Utagawa Hiroshige, 1833\nThe Great Wave, Katsushika Hokusai, 1831\n"
    assert read_table(f"{header}\n{rows}".encode()).columns == header.split(", ")


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gzip.compress(CLEAN.encode())[:-20], "damaged or was cut short"),
        (lambda: xlsx(TABLE)[:-200], "damaged or was cut short"),
        (lambda: xls(TABLE)[:900], "damaged or was cut short"),
        (lambda: zipped(**{"prints.csv": CLEAN}), "ZIP archive but no workbook"),
        (lambda: xlsx([]), "is empty"),
        (lambda: b"[]", "no records"),
        (lambda: oai(), "no records"),
        (lambda: b'{"title": "a"}\n{"title": "b"\n', "not valid JSON: see line 3"),
        (lambda: rb'[{"title": "a"}, {"title": "\ud800"}]', "Record 2 holds"),
        (lambda: b'{"a": [{"title": "x"}], "b": [{"title": "y"}]}', "Several lists hold records: a, b"),
        (lambda: b"<all>\n<item></all>", "not valid XML: see line 2"),
        (lambda: b'<!DOCTYPE a [<!ATTLIST a title CDATA "b">]><a/>', "declares entities or defaults"),
    ],
)
def test_what_cannot_be_read_names_the_cause(make, message):
    with pytest.raises(InputError, match=message):
        read_table(make())


def test_xml_reads_no_other_file(tmp_path):
    (other := tmp_path / "other.dtd").write_text('<!ENTITY b "from outside">')
    for doctype in f'[<!ENTITY b SYSTEM "{other.as_uri()}">]', f'SYSTEM "{other.as_uri()}"':
        with pytest.raises(InputError, match="XML"):
            read_table(f"<!DOCTYPE a {doctype}><a><title>&b;</title></a>".encode())


KEYS = st.sampled_from(["id", "title", "label", "value", "@value", "@language", "data", "columns", "0", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 9) | st.text("a 浪", max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=10,
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(VALUES, min_size=1, max_size=2))
def test_any_json_gives_a_whole_table_or_a_message(values):
    try:
        found = read_table("\n".join(map(json.dumps, values)).encode())
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert len(set(found.ids)) == len(found.rows) > 0
        assert {len(row) for row in found.rows} == {len(set(found.columns))}
