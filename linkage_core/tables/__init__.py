"""Reading files and guessing what their columns are for."""

from typing import Any, NamedTuple

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.formats import read_grid
from linkage_core.tables.formats.objects import grid_of_objects
from linkage_core.tables.grid import Grid, Layout
from linkage_core.tables.identity import id_column_of, ids_of
from linkage_core.tables.options import GUESS, ReadOptions
from linkage_core.tables.roles import guess_language, guess_roles, without_third_languages
from linkage_core.tables.table import Role, Table

__all__ = ["Grid", "Layout", "ReadOptions", "Reading", "Role", "Table", "read", "read_grid", "read_table", "table_of"]


class Reading(NamedTuple):
    """A table with all that was guessed about it: the table has the language and the roles, and the layout the rest."""

    table: Table
    layout: Layout


def read(data: bytes, options: ReadOptions = GUESS) -> Reading:
    grid = read_grid(data, options)
    return Reading(interpret(grid, options), grid.layout)


def read_table(data: bytes, options: ReadOptions = GUESS) -> Table:
    """The records of a file, with their ids, their language and each column's role."""
    return read(data, options).table


def table_of(records: Any, options: ReadOptions = GUESS) -> Table:
    """The same, from a list of dicts or a DataFrame."""
    grid = grid_of_objects(records)
    if not grid.rows:
        raise InputError(gettext_noop("There are no records."))
    return interpret(grid, options)


def interpret(grid: Grid, options: ReadOptions, with_ids: bool = True) -> Table:
    given = {grid.position(column): Role(role) for column, role in options.roles.items()}
    named_id = next((grid.columns[at] for at, role in given.items() if role is Role.ID), None)
    id_column = id_column_of(grid, named_id if options.id_column is None else options.id_column, passed_over=given)
    ids = ids_of(grid, id_column) if with_ids else []
    sample = grid.sample()
    roles = guess_roles(sample, id_column, given)
    language = options.language or guess_language(sample, roles)
    return Table(grid.columns, without_third_languages(sample, roles, given), language, ids, grid.rows)
