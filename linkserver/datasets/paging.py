"""A page of a dataset's records, as every list of records shows them."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest

from linkserver.datasets.models import Dataset, Record
from linkserver.datasets.searching import first_found

RECORDS_PER_PAGE = 50
LONGEST_SEARCH = 200


class RecordPage(NamedTuple):
    records: list[Record]
    after: str | None  # where the next page starts, if there is one


def search_words(asked: Mapping[str, object]) -> str:
    """`q` of an address, without the NUL that PostgreSQL refuses."""
    return str(asked.get("q", "")).replace("\x00", "").strip()[:LONGEST_SEARCH]


def record_page(request: HttpRequest, dataset: Dataset, records: QuerySet[Record]) -> RecordPage:
    """It reads `q` and `after` from the address."""
    words, after = search_words(request.GET), request.GET.get("after", "").replace("\x00", "")
    found = first_found(dataset, records, words, RECORDS_PER_PAGE + 1, after)
    shown = found[:RECORDS_PER_PAGE]
    return RecordPage(shown, shown[-1].source_id if len(found) > len(shown) else None)
