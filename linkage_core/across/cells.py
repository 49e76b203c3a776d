"""The two tables by language, and their distinct cells, so that a series or a name is analysed once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkage_core.tables.table import Role, Table
from linkage_core.text.placeholders import says_nothing

LONGEST_CELL = 250  # characters; the rest of a cell is not compared
_UNSEEN = 300  # rarity is counted as if there were this many more, so that a short file's words are not all common


class Cells(NamedTuple):
    columns: Sequence[int]
    values: Sequence[str]  # the first is empty, and stands for every cell that says nothing
    is_series: Sequence[bool]
    positions: np.ndarray  # (records, columns) in `values`


def cells(table: Table, *roles: Role) -> Cells:
    """The cells of the columns with these roles, the first role's columns first."""
    columns = [column for role in roles for column in table.columns_with(role)]
    known = {("", False): 0}
    index = np.zeros((len(table), max(len(columns), 1)), np.int32)
    for field, column in enumerate(columns):
        values, is_series = [row[column] for row in table.rows], table.roles[column] is Role.SERIES
        places = {
            value: 0 if says_nothing(value) else known.setdefault((value[:LONGEST_CELL], is_series), len(known))
            for value in dict.fromkeys(values)
        }
        index[:, field] = [places[value] for value in values]
    return Cells(columns, [value for value, _ in known], [is_series for _, is_series in known], index)


def titles(table: Table) -> Cells:
    return cells(table, Role.TITLE, Role.SERIES)


def rarity(counts: np.ndarray, total: int) -> np.ndarray:
    """The inverse document frequency, scaled: near 1 for what is there once, near 0 for what is everywhere."""
    return (1 - np.log(counts + 0.5) / np.log(total + _UNSEEN)).astype(np.float32)
