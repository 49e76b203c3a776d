"""Compressed files, without unpacking more than the limits allow."""

import gzip
import io
import zlib

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.limits import MAX_BYTES, MEGABYTE, check_bytes

MAX_RATIO = 200  # real tables shrink to a fiftieth at best
ANY_RATIO_UP_TO = 20 * MEGABYTE


def gunzipped(data: bytes) -> bytes:
    """Any other file comes back as it is."""
    check_bytes(len(data))
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(min(MAX_BYTES, _most_from(len(data))) + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise damaged() from error
    check_unpacked(len(data), len(unpacked))
    return unpacked


def check_unpacked(packed: int, unpacked: int) -> None:
    if unpacked > _most_from(packed):
        raise InputError(gettext_noop("The file unpacks to more than %(limit)s times its size."), limit=MAX_RATIO)
    check_bytes(unpacked)


def damaged() -> InputError:
    return InputError(gettext_noop("The file is damaged or was cut short. Save or download it again."))


def _most_from(packed: int) -> int:
    return max(ANY_RATIO_UP_TO, MAX_RATIO * packed)
