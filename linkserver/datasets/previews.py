"""linkage_core's preview as the JSON that an upload keeps, so that showing it again reads no file."""

from collections.abc import Callable, Sequence
from typing import Any

from linkage_core.errors import InputError
from linkage_core.tables import ReadOptions, Role
from linkage_core.tables.limits import MAX_PROBLEMS
from linkage_core.tables.preview import HEAD_BYTES, Preview, preview, preview_start
from linkserver.blobs import storage
from linkserver.datasets.models import Upload

LISTED_PROBLEMS = 100
SHOWN_CHARACTERS = 200
SMALL_PACKED_BYTES = 200_000  # a workbook or a gzipped file holds many times its size


def quick_preview(upload: Upload) -> dict[str, Any] | None:
    """None if it would keep a request waiting."""
    start = next(storage.parts(upload.blob), b"")
    is_packed = start.startswith((b"PK", b"\x1f\x8b"))
    if upload.blob.size <= (SMALL_PACKED_BYTES if is_packed else HEAD_BYTES):
        return _kept(upload, preview, start)
    found = _kept(upload, preview_start, start)
    return None if "error" in found else found


def whole_preview(upload: Upload) -> dict[str, Any]:
    return _kept(upload, preview, storage.read(upload.blob)) | {"slow": True}


def roles_of(upload: Upload) -> dict[str, str]:
    """Each column's, as chosen or else as guessed."""
    chosen = upload.options.get("roles", {})
    guessed = zip(upload.preview.get("columns", ()), upload.preview.get("roles", ()), strict=True)
    return {column: role if role == Role.ID else chosen.get(column, role) for column, role in guessed}


def _kept(upload: Upload, read: Callable[[bytes, ReadOptions], Preview], data: bytes) -> dict[str, Any]:
    try:
        found = read(data, ReadOptions(**upload.options))
    except InputError as error:
        # What was known of the layout stays, so that staff can choose again.
        layout = upload.preview.get("layout", {})
        sheets = getattr(error, "sheets", layout.get("sheets", []))
        return {"error": [error.template, error.values], "layout": layout | {"sheets": sheets}}
    table = found.table
    return {
        "layout": found.layout._asdict(),
        "columns": table.columns,
        "roles": table.roles,
        "language": table.language,
        "id_column": next((table.columns[at] for at in table.columns_with(Role.ID)), ""),
        **found.addresses._asdict(),
        "rows": [
            [number, [cell[:SHOWN_CHARACTERS] for cell in row]]
            for number, row in zip(found.row_numbers, table.rows, strict=True)
        ],
        "record_count": found.record_count,
        "problems": _listed(found.problems),
        "warnings": _listed(found.warnings),
    }


def _listed(problems: Sequence[InputError]) -> dict[str, Any]:
    first = [[problem.template, problem.values] for problem in problems[:LISTED_PROBLEMS]]
    return {"first": first, "count": len(problems), "or_more": len(problems) >= MAX_PROBLEMS}
