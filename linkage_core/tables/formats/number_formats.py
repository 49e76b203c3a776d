"""The zeros that an XLSX cell's format adds: Excel stores the id 0033 as 33, and 1921.10 as 1921.1.

Calamine gives values without their formats, so these are looked up in the workbook's own parts.
"""

import html
import re
import zipfile
from collections import defaultdict
from functools import reduce

Digits = dict[int, list[tuple[int, str]]]  # by row number: a column's position, and a pattern such as 0000 or 0.00

_ZEROS = re.compile(r"(0{2,30}|0{1,15}\.0{1,15})(_.)?")
_BUILT_IN = {"2": "0.00"}


def shown_digits(archive: zipfile.ZipFile) -> dict[str, Digits]:
    """For each sheet by name, the cells whose format is made of zeros."""

    def part(name: str) -> str:
        if name not in archive.NameToInfo:
            return ""
        with archive.open(name) as member:  # by the stated size, which has been checked
            return member.read(archive.getinfo(name).file_size).decode(errors="replace")

    styles = part("xl/styles.xml")
    codes = _BUILT_IN | {tag.get("numFmtId"): tag.get("formatCode", "") for tag in _tags("numFmt", styles)}
    of_cells = _tags("xf", styles.partition("<cellXfs")[2].partition("</cellXfs")[0])
    zeros = (_ZEROS.fullmatch(codes.get(tag.get("numFmtId", ""), "")) for tag in of_cells)
    patterns = {str(style): found[1] for style, found in enumerate(zeros) if found}
    if not patterns:
        return {}
    paths = {tag.get("Id"): tag.get("Target", "") for tag in _tags("Relationship", part("xl/_rels/workbook.xml.rels"))}
    found = {}
    for tag in _tags("sheet", part("xl/workbook.xml")):
        path = paths.pop(tag.get("r:id"), "").removeprefix("/xl/")
        found[tag.get("name", "")] = _cells(part(f"xl/{path}"), patterns)
    return found


def _cells(sheet: str, patterns: dict[str, str]) -> Digits:
    digits: Digits = defaultdict(list)
    for cell in re.finditer(r'<c r="([A-Z]{1,3})(\d{1,7})"(?: t="n")? s="(\d+)"', sheet):
        if pattern := patterns.get(cell[3]):
            column = reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, cell[1], 0)
            digits[int(cell[2])].append((column - 1, pattern))
    return digits


def _tags(name: str, xml: str) -> list[dict[str, str]]:
    return [
        {key: html.unescape(value) for key, value in re.findall(r' ([\w:]+)="([^"]*)"', attributes)}
        for attributes in re.findall(rf"<{name}( [^<>]{{0,1000}})>", xml)
    ]
