"""Reading a dataset back."""

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.addresses import SAMPLE_ROWS, Addresses, guess_addresses
from linkserver.datasets.models import Dataset, Record


def addresses_among(dataset: Dataset, columns: list[str]) -> Addresses:
    """Once its records have these columns. What was chosen stays if it is still there, and the rest is guessed."""
    guess = guess_addresses(columns, list(dataset.records.current().values_list("cells", flat=True)[:SAMPLE_ROWS]))
    chosen = dataset.picture_column, dataset.page_column
    return Addresses(*(old if old in ("", *columns) else new for old, new in zip(chosen, guess, strict=True)))


def record_called(dataset: Dataset, source_id: str) -> Record:
    if record := dataset.records.filter(source_id=source_id).first():
        return record
    raise InputError(gettext_noop("“%(dataset)s” has no record “%(id)s”."), dataset=dataset.name, id=source_id)
