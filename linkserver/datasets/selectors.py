"""Reading a dataset back."""

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from linkage_core.errors import InputError, gettext_noop
from linkage_core.japanese.searching import search_pattern
from linkage_core.tables.addresses import SAMPLE_ROWS, Addresses, guess_addresses
from linkserver.database import to_json
from linkserver.datasets.models import Dataset, Record

MOST_KEYWORDS, LONGEST_KEYWORD = 10, 40


def addresses_among(dataset: Dataset, columns: list[str]) -> Addresses:
    """Once its records have these columns. What was chosen stays if it is still there, and the rest is guessed."""
    guess = guess_addresses(columns, list(dataset.records.current().values_list("cells", flat=True)[:SAMPLE_ROWS]))
    chosen = dataset.picture_column, dataset.page_column
    return Addresses(*(old if old in ("", *columns) else new for old, new in zip(chosen, guess, strict=True)))


def record_called(dataset: Dataset, source_id: str) -> Record:
    if record := dataset.records.filter(source_id=source_id).first():
        return record
    raise InputError(gettext_noop("“%(dataset)s” has no record “%(id)s”."), dataset=dataset.name, id=source_id)


def search(records: QuerySet[Record], words: str) -> QuerySet[Record]:
    """Those that hold every one of the words, in either script. A pasted passage is looked for as it is written."""
    records = records.alias(text=Cast("cells", TextField()))
    for number, word in enumerate(words.replace("\x00", "").split()):
        stored = to_json(word)[1:-1]
        is_keyword = number < MOST_KEYWORDS and len(word) <= LONGEST_KEYWORD
        holds = Q(text__regex=search_pattern(stored)) if is_keyword else Q(text__icontains=stored)
        records = records.filter(Q(source_id=word) | holds)
    return records
