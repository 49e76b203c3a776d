"""Where a command writes its result."""

import os
from collections.abc import Iterable
from pathlib import Path

from linkage_core.errors import InputError


def check_output(out: Path, inputs: Iterable[Path | None]) -> None:
    """Refuse before the work, which may take hours, what would fail or do harm after it."""
    if out.resolve() in [path.resolve() for path in inputs if path]:
        raise InputError("Writing %(file)s would overwrite an input.", file=str(out))
    if out.is_dir():
        raise InputError("%(file)s is a folder: name a file to write.", file=str(out))
    if not os.access(out if out.exists() else out.parent, os.W_OK):
        raise InputError("%(file)s cannot be written: its folder is missing or read-only.", file=str(out))
