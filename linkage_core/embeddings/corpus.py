"""Corpora, streamed: plain text or a Wikipedia dump, as it is or compressed."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, BinaryIO, cast
from xml.etree.ElementTree import ParseError

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.formats.encoding import encoding_of

HEAD_BYTES = 1 << 20  # what a file is, is told from this much
LONGEST_LINE = 20_000  # characters; a longer line is read in pieces

_COMPRESSIONS: dict[bytes, Callable[[BinaryIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DUMP = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<mediawiki\b")
_NOT_TEXT = re.compile("^%PDF|[\x00-\x08]")


@contextmanager
def unpacked(file: BinaryIO) -> Iterator[tuple[bytes, IO[bytes]]]:
    """The start of a file's content, and a stream of all of it. `file.tell()` keeps showing the progress."""
    magic = file.read(8)
    file.seek(0)
    stream = next((unpack(file) for start, unpack in _COMPRESSIONS.items() if magic.startswith(start)), file)
    try:
        head = stream.read(HEAD_BYTES)
        stream.seek(0)
        yield head, cast(IO[bytes], stream)
    except (EOFError, OSError, zlib.error, lzma.LZMAError, ParseError) as error:
        if isinstance(error, OSError) and error.errno:  # a fault of the disk, not of the file
            raise
        raise InputError(gettext_noop("The file is damaged or was cut short. Download it again.")) from error


def passages(file: BinaryIO) -> Iterator[str]:
    """The lines of a text, or of a dump's articles without their markup."""
    with unpacked(file) as (head, stream):
        yield from _articles(stream) if _DUMP.match(head) else _lines(head, stream)


def _lines(head: bytes, stream: IO[bytes]) -> Iterator[str]:
    # A head that ends inside a character would rule out the right encoding.
    whole = head if len(head) < HEAD_BYTES else head[: max(head.rfind(b"\n"), head.rfind(b" "))]
    encoding = encoding_of(whole)
    if encoding is None or _NOT_TEXT.search(whole[:4096].decode(encoding, "replace"), 0, 1024):
        raise InputError(gettext_noop("The file is neither plain text nor a Wikipedia dump. Save it as UTF-8 text."))
    text = io.TextIOWrapper(stream, "utf-8-sig" if encoding in ("utf-8", "utf_8") else encoding, errors="replace")
    try:
        while line := text.readline(LONGEST_LINE):
            yield line
    finally:
        if not text.closed:
            text.detach()  # or it would close the caller's file


def _articles(stream: IO[bytes]) -> Iterator[str]:
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    try:
        for _, markup, _ in extract_pages(stream, filter_namespaces=("0",)):
            if markup and not markup.startswith("#"):  # a redirect, in any language
                yield from filter(None, filter_wiki(markup).splitlines())
    except (AttributeError, ValueError) as error:
        raise InputError(gettext_noop("The file is not a Wikipedia dump of pages and their text.")) from error
