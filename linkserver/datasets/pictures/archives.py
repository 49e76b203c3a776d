"""The files in a zip of pictures, under the names that they had on the computer that made it."""

import unicodedata
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.formats.unpacking import damaged
from linkage_core.tables.limits import MEGABYTE, check_bytes

MAX_FILES = 50_000
MAX_UNPACKED_BYTES = 4000 * MEGABYTE
MAX_FILE_BYTES = 300 * MEGABYTE
MAX_PATH_LENGTH = 500

_ENCRYPTED, _UTF_8 = 0x1, 0x800
_LITTER = ("__macosx", "thumbs.db", "desktop.ini")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


def open_archive(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except _DAMAGE as error:
        raise damaged() from error


def members(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    """Each file with its path, less those that the operating system added."""
    named = {_path(member): member for member in archive.infolist()}
    files = [(path, member) for path, member in named.items() if not path.endswith("/") and not _is_litter(path)]
    if len(files) > MAX_FILES:
        raise InputError(gettext_noop("The zip holds more than %(limit)s files. Split it."), limit=f"{MAX_FILES:,}")
    check_bytes(sum(member.file_size for _, member in files), MAX_UNPACKED_BYTES)
    if any(member.flag_bits & _ENCRYPTED for _, member in files):
        raise InputError(gettext_noop("The zip is protected by a password. Make one without."))
    return files


def unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Nothing, if it is damaged or too large. Only deflation can be stopped at the size that the zip declares."""
    if member.file_size <= MAX_FILE_BYTES and member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        with suppress(*_DAMAGE), archive.open(member) as file:
            return file.read(member.file_size)
    return b""


def _path(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 and Japanese Windows CP932, and neither says so."""
    path = member.orig_filename
    if not member.flag_bits & _UTF_8:
        for encoding in "cp932", "utf-8":
            with suppress(UnicodeDecodeError):
                path = member.orig_filename.encode("cp437").decode(encoding)
    return unicodedata.normalize("NFC", path).replace("\\", "/").replace("\x00", "")[-MAX_PATH_LENGTH:]


def _is_litter(path: str) -> bool:
    return any(part.lower() in _LITTER or (part.startswith(".") and part.strip(".")) for part in path.split("/"))
