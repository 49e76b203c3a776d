"""Records that come alone, with no table to tell their columns' roles."""

from collections.abc import Mapping

from linkage_core.alignment.annotated import Record
from linkage_core.tables.headers import role_of_header
from linkage_core.tables.table import Role


def lone_record(values: Mapping[str, str], roles: Mapping[str, str]) -> Record:
    """A column without a role is judged by its name. If that finds no title, the first of unknown use is it."""
    given = {name: Role(roles[name]) if name in roles else role_of_header(name) for name in values}
    unknown = [name for name, role in given.items() if role is None]
    if unknown and Role.TITLE not in given.values():
        given[unknown[0]] = Role.TITLE
    return Record(values, {name: role or Role.OTHER for name, role in given.items()})
