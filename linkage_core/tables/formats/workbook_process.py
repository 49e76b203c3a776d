"""A script that reads a workbook on standard input and writes its sheets as lines of JSON.

Calamine sets aside memory for a sheet's whole rectangle, and aborts when it cannot. Two cells in opposite corners are
enough, so it runs in a process of its own, which imports nothing else of ours.
"""

import json
import sys
from io import BytesIO

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum


def main(memory: int, most_cells: int, most_characters: int) -> str | None:
    """What went wrong, if anything."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(sys.stdin.buffer.read()))
    except PasswordError:
        return "password"
    encode = json.JSONEncoder(default=str, separators=(",", ":")).encode
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
        most_cells -= sheet.height * sheet.width
        if most_cells < 0:
            return "large"
        corner = sheet.start or (0, 0)
        print(encode({"name": about.name, "hidden": about.visible != SheetVisibleEnum.Visible, "corner": corner}))
        for row in sheet.to_python():
            most_characters -= sys.stdout.write(encode(row) + "\n")
            if most_characters < 0:
                return "large"
    return None


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
