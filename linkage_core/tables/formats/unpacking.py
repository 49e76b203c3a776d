"""Compressed files, without unpacking more than the limits allow."""

import gzip
import io
import zlib

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.limits import MEGABYTE, check_bytes

MAX_RATIO = 200  # real tables shrink to a fiftieth at best
ANY_RATIO_UP_TO = 20 * MEGABYTE


def gunzipped(data: bytes) -> bytes:
    """Any other file comes back as it is."""
    check_bytes(len(data))
    if not data.startswith(b"\x1f\x8b"):
        return data
    packed, unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)), io.BytesIO()
    try:
        while unpacked.write(packed.read(MEGABYTE)):
            check_unpacked(len(data), unpacked.tell())
    except (OSError, EOFError, zlib.error) as error:
        raise damaged() from error
    return unpacked.getvalue()


def check_unpacked(packed: int, unpacked: int) -> None:
    if unpacked > max(ANY_RATIO_UP_TO, MAX_RATIO * packed):
        raise InputError(gettext_noop("The file unpacks to more than %(limit)s times its size."), limit=MAX_RATIO)
    check_bytes(unpacked)


def damaged() -> InputError:
    return InputError(gettext_noop("The file is damaged or was cut short. Save or download it again."))
