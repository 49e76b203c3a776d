"""Bytes to text."""

import re
from itertools import islice

from linkage_core.errors import InputError, gettext_noop

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp932", "euc_jp", "cp1252"]

_BEYOND_ASCII = re.compile(rb"[\x80-\xff][^\r\n]*")
_JAPANESE_WORDS = re.compile("[\u3000-ヿ一-鿿！-～]{2,}")


def decode(data: bytes) -> str | None:
    """None for bytes that are not text."""
    return text_and_encoding(data)[0]


def text_and_encoding(data: bytes, encoding: str | None = None) -> tuple[str | None, str | None]:
    if not (encoding := encoding or encoding_of(data)):
        return None, None
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            gettext_noop("Line %(line)s is not %(encoding)s text."), line=line, encoding=encoding
        ) from error
    except (LookupError, ValueError) as error:
        raise InputError(
            gettext_noop("“%(encoding)s” is not an encoding. Try utf-8, cp932, euc-jp or cp1252."), encoding=encoding
        ) from error


def encoding_of(data: bytes) -> str | None:
    if evident := _evident_encoding(data):
        return evident
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=ENCODINGS).best()
    return None if match is None else match.encoding


def _evident_encoding(data: bytes) -> str | None:
    """The detector samples evenly, so it misreads files with little beyond ASCII. This looks only at that little.

    An encoding that fits all but a few bytes is the file's, and those bytes are reported rather than misread.
    """
    if b"\0" in data[:1000]:  # UTF-16, or no text at all
        return None
    sample = b"\n".join(found[0] for found in islice(_BEYOND_ASCII.finditer(data), 200))
    for encoding in "utf-8", "euc-jp", "cp932":
        text = sample.decode(encoding, "replace")
        beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
        broken = text.count("\ufffd") - (sample.count("\ufffd".encode()) if encoding == "utf-8" else 0)
        in_words = beyond_ascii if encoding == "utf-8" else sum(map(len, _JAPANESE_WORDS.findall(text)))
        if 20 * broken <= beyond_ascii <= 1.5 * in_words:
            return encoding
    return None
