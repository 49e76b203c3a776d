"""A page of a dataset's records, as every list of records shows them."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest

from linkserver.datasets.models import Record
from linkserver.datasets.selectors import search

RECORDS_PER_PAGE = 50


class RecordPage(NamedTuple):
    records: list[Record]
    after: str | None  # where the next page starts, if there is one


def search_words(asked: Mapping[str, object]) -> str:
    """`q` of an address, without the NUL that PostgreSQL refuses."""
    return str(asked.get("q", "")).replace("\x00", "").strip()


def record_page(request: HttpRequest, records: QuerySet[Record]) -> RecordPage:
    """It reads `q` and `after` from the address."""
    words, after = search_words(request.GET), request.GET.get("after", "").replace("\x00", "")
    found = list(search(records, words).filter(source_id__gt=after).order_by("source_id")[: RECORDS_PER_PAGE + 1])
    shown = found[:RECORDS_PER_PAGE]
    return RecordPage(shown, shown[-1].source_id if len(found) > len(shown) else None)
