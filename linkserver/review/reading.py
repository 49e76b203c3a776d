"""A record's cells as a reviewer reads them: those that tell works apart first, and dates as years."""

from collections.abc import Sequence

from linkage_core.tables.table import Role
from linkage_core.text.dates import YearRange, parse_date
from linkserver.datasets.models import Cell, Dataset, Record


def shown_cells(record: Record, dataset: Dataset) -> list[Cell]:
    shown_apart = dataset.picture_column, dataset.page_column
    cells = (cell for cell in record.described(dataset) if cell.column not in shown_apart)
    return sorted(cells, key=lambda cell: list(Role).index(Role(cell.role)))


def converted(cell: Cell) -> str:
    """A date's years, unless it spells them out itself."""
    ends = [str(year) for year in dict.fromkeys(_years(cell) or ())]
    return "" if all(year in cell.text for year in ends) else "–".join(ends)


def years_apart(ours: Sequence[Cell], theirs: Sequence[Cell]) -> int | None:
    left, right = ([years for years in map(_years, cells) if years] for cells in (ours, theirs))
    return min((a.gap(b) for a in left for b in right), default=None)


def _years(cell: Cell) -> YearRange | None:
    return parse_date(cell.text) if cell.role == Role.DATE else None
