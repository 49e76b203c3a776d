"""What a user may say about a file, in place of the reader's guesses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.table import Role

SEPARATORS = {"comma": ",", "tab": "\t", "semicolon": ";", "pipe": "|"}
NO_SEPARATOR = "none"  # a plain list, with one record on each line
LANGUAGES = ("ja", "en")


@dataclass(frozen=True)
class ReadOptions:
    """Plain JSON values. Whatever is None is guessed."""

    encoding: str | None = None
    separator: str | None = None  # a character, a name in SEPARATORS, or NO_SEPARATOR
    sheet: str | None = None  # in JSON or XML, the path of the list that holds the records
    header_row: int | None = None  # counted from 1; 0 if no row names the columns
    id_column: str | None = None  # "" if ids are to come from the records' content
    language: str | None = None
    roles: Mapping[str, str] = field(default_factory=dict)  # by column; the other columns' roles are guessed

    def __post_init__(self) -> None:
        _check_choice(self.language, LANGUAGES)
        for role in self.roles.values():
            _check_choice(role, list(Role))
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            _check_choice(self.separator, [*SEPARATORS, NO_SEPARATOR])
        if self.header_row is not None and self.header_row < 0:
            raise InputError(gettext_noop("The header's row is counted from 1, or is 0 if there is none."))


def _check_choice(value: str | None, choices: Sequence[str]) -> None:
    if value is not None and value not in choices:
        raise InputError(gettext_noop("“%(value)s” is not one of: %(choices)s."), value=value, choices=listed(choices))


def listed(names: Sequence[str], most: int = 12) -> str:
    """Names for a message, which must stay one short line."""
    return ", ".join(" ".join(name[:40].split()) for name in names[:most]) + (", …" if len(names) > most else "")


GUESS = ReadOptions()
