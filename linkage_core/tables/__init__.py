"""Reading files and guessing what their columns are for."""

from linkage_core.tables.delimited import Grid, read_grid
from linkage_core.tables.identity import identify
from linkage_core.tables.roles import guess_language, guess_roles
from linkage_core.tables.table import Role, Table

__all__ = ["Grid", "Role", "Table", "read_grid", "read_table"]


def read_table(data: bytes) -> Table:
    """The records of a file, with their ids, their language and each column's role."""
    grid = read_grid(data)
    id_column, ids = identify(grid)
    roles = guess_roles(grid, id_column)
    return Table(grid.columns, roles, guess_language(grid, roles), ids, grid.rows)
