"""Excel workbooks, sent while they are written. The libraries for this send nothing until the last row is on disk."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from linkage_core.exports.pipe import Pipe
from linkage_core.exports.text import PART, Row, Value

# Excel's limits. Rows past a sheet's go on in another.
MAX_ROWS = 1_048_576
MAX_CELL = 32_767  # UTF-16 units
MAX_SHEET_BYTES = 1_900_000_000  # more would need ZIP64, which Excel offers to repair

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SHEET_START = (
    f'{_XML}<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
    '<sheetFormatPr defaultColWidth="24" defaultRowHeight="15"/><sheetData>'
)
_TEXT, _HEADING = 1, 2  # both have the number format 49, "Text", so a cell stays text when someone edits it
_STYLES = (
    f'<styleSheet {_MAIN}><fonts><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
    "<borders><border><left/><right/><top/><bottom/><diagonal/></border></borders>"
    '<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    '<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/></cellXfs>'
    '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
# What XML cannot hold is spelt _xHHHH_, and so is an underscore that would read as the start of that.
_SPELT_OUT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def xlsx_file(rows: Iterable[Row]) -> Iterator[bytes]:
    """The first row is the header."""
    body, pipe, sheets = iter(rows), Pipe(), 0
    header, waiting = next(body), next(body, None)
    letters = list(map(_letters, range(len(header))))

    def xml(row: Row, number: int, style: int) -> bytes:
        cells = (_cell(f"{letter}{number}", value, style) for letter, value in zip(letters, row, strict=False))
        return f'<row r="{number}">{"".join(cells)}</row>'.encode()

    with ZipFile(pipe, "w", ZIP_DEFLATED, compresslevel=3) as workbook:
        while waiting is not None or not sheets:
            sheets += 1
            with workbook.open(f"xl/worksheets/sheet{sheets}.xml", "w") as sheet:
                size, number = sheet.write(_SHEET_START.encode() + xml(header, 1, _HEADING)), 1
                while waiting is not None and number < MAX_ROWS and size < MAX_SHEET_BYTES:
                    number += 1
                    size += sheet.write(xml(waiting, number, _TEXT))
                    waiting = next(body, None)
                    if len(pipe.held) >= PART:
                        yield pipe.drain()
                sheet.write(b"</sheetData></worksheet>")
        for name, content in _package(range(1, sheets + 1)).items():
            workbook.writestr(name, _XML + content)
    yield pipe.drain()


def _cell(place: str, value: Value, style: int) -> str:
    if value is None or value == "":
        return ""
    if not isinstance(value, str):
        return f'<c r="{place}"><v>{value}</v></c>'
    if 2 * len(value) > MAX_CELL and len(units := value.encode("utf-16-le")) > 2 * MAX_CELL:
        value = units[: 2 * MAX_CELL - 2].decode("utf-16-le", "ignore") + "…"
    text = _SPELT_OUT.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(value).replace("\r", "&#13;"))
    return f'<c r="{place}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _package(sheets: range) -> dict[str, str]:
    """The parts that tie the sheets together."""
    parts = {f"worksheets/sheet{number}.xml": "worksheet" for number in sheets} | {"styles.xml": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{name}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for name, kind in chain(parts.items(), [("workbook.xml", "sheet.main")])
    )
    listed = "".join(f'<sheet name="Sheet{number}" sheetId="{number}" r:id="rId{number}"/>' for number in sheets)
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": _relationships({"xl/workbook.xml": "officeDocument"}),
        "xl/_rels/workbook.xml.rels": _relationships(parts),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{listed}</sheets></workbook>",
        "xl/styles.xml": _STYLES,
    }


def _relationships(parts: dict[str, str]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{name}"/>'
        for number, (name, kind) in enumerate(parts.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'
