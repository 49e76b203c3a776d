"""Reading our own JSON Lines back."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.formats.encoding import decode

Entry = TypeVar("Entry")


def read_lines(data: bytes, entry: Callable[[Any], Entry]) -> dict[int, Entry]:
    """What `entry` makes of each line's value, by line number."""
    text = decode(data)
    if not text or text.isspace():
        raise InputError(gettext_noop("The file is empty or is not text."))
    found = {}
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        try:
            if line.strip():
                found[number] = entry(json.loads(line))
        except (ValueError, RecursionError):
            raise InputError(gettext_noop("Line %(line)d is not JSON."), line=number) from None
        except InputError as error:
            raise InputError(gettext_noop("Line %(line)d: %(problem)s"), line=number, problem=str(error)) from None
    return found
