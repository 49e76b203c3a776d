"""The years that records give, and how well two records' years agree."""

import numpy as np

from linkage_core.across.cells import cells
from linkage_core.arrays import Arrays
from linkage_core.tables.table import Role, Table
from linkage_core.text.dates import parse_date

UNKNOWN = (-30_000.0, 30_000.0)  # wide enough to overlap any date, since unknown is no mismatch


def year_ranges(table: Table) -> np.ndarray:
    """The first and last year of the narrowest of each record's dates; shape (records, 2)."""
    dates = cells(table, Role.DATE)
    ranges = np.array([parse_date(value) or UNKNOWN for value in dates.values], np.float32)[dates.positions]
    return ranges[np.arange(len(table)), (ranges[..., 1] - ranges[..., 0]).argmin(1)]


def compare_years(ours: np.ndarray, theirs: np.ndarray) -> Arrays:
    """The `gap` between two ranges, and the `precision` of the wider one: 1 for a single year, 0 for unknown.

    The gap is in years for recent works. The dates of older ones are estimates, so that a year counts for less.
    """
    gap = np.maximum(np.maximum(ours[:, 0] - theirs[:, 1], theirs[:, 0] - ours[:, 1]), 0)
    width = np.maximum(ours[:, 1] - ours[:, 0], theirs[:, 1] - theirs[:, 0])
    doubt = np.interp(np.minimum(ours[:, 1], theirs[:, 1]), (1500, 1850, 1950), (8, 2, 0))
    return {"gap": np.maximum(gap - doubt / 2, 0) / (1 + doubt / 2), "precision": 1 / (1 + width / 8)}
