"""Files that pages take and give."""

from collections.abc import Iterable
from pathlib import PurePath

from django.core.files import File
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from linkage_core.errors import InputError, gettext_noop

MAX_LIST_MEGABYTES = 50


def check_list_size(file: File) -> File:
    """Lists and models are read whole, unlike collections and corpora."""
    if file.size > MAX_LIST_MEGABYTES * 1024**2:
        raise InputError(gettext_noop("The file is larger than %(limit)s MB."), limit=MAX_LIST_MEGABYTES)
    return file


def name_of(file: File) -> str:
    path = PurePath(file.name or "")
    return (path.with_suffix("") if path.suffix in (".gz", ".bz2", ".xz") else path).stem[:200]


def download(name: str, extension: str, parts: Iterable[bytes]) -> StreamingHttpResponse:
    filename = f"{slugify(name, allow_unicode=True) or 'linkserver'}.{extension}"
    headers = {"Content-Disposition": content_disposition_header(True, filename) or ""}
    return StreamingHttpResponse(parts, "application/octet-stream", headers=headers)
