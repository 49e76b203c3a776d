"""The four fields that the embedding paper compares, taken from any table."""

from collections.abc import Iterable, Sequence

from linkage_core.japanese.spelling import is_japanese
from linkage_core.tables.table import Role, Table
from linkage_core.task import Task
from linkage_core.text.placeholders import says_nothing

NO_COLUMN = -1


def columns_of(table: Table, role: Role) -> list[int]:
    """For each record, its first column with that role that says something, in the table's language if it can."""
    columns = table.columns_with(role)

    def chosen(row: Sequence[str]) -> int:
        filled = [column for column in columns if not says_nothing(row[column])]
        if len(filled) > 1:
            filled.sort(key=lambda column: is_japanese(row[column]) != (table.language == "ja"))
        return filled[0] if filled else NO_COLUMN

    return [chosen(row) for row in table.rows]


def values_of(table: Table, role: Role) -> list[str]:
    """Each record's value, or "". In a table without titles, the columns that have no role stand in for one."""
    if role is Role.TITLE and not table.columns_with(Role.TITLE):
        others = table.columns_with(Role.OTHER)
        return [" ".join(row[at] for at in others if not says_nothing(row[at])) for row in table.rows]
    return ["" if at == NO_COLUMN else row[at] for at, row in zip(columns_of(table, role), table.rows, strict=True)]


def title_pairs(task: Task, pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """The titles of some pairs of ids, for those records that are still there."""
    left, right = (dict(zip(table.ids, values_of(table, Role.TITLE), strict=True)) for table in (task.left, task.other))
    return [(left[i], right[j]) for i, j in sorted(pairs) if left.get(i) and right.get(j)]
