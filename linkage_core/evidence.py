"""Why two records were linked: pieces of one beside pieces of the other."""

from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple


class Reason(IntEnum):
    EQUAL = 0
    ABBREVIATION = 1
    CLOSE_STRING = 2
    CLOSE_NUMBER = 3
    READING = 4
    MEANING = 5
    NUMERAL = 6
    LEARNED = 7
    EMBEDDING = 8
    NAME = 9
    DATE = 10


class AlignedTerms(NamedTuple):
    """Columns are named; `start` and `end` count code points of the cell as the user wrote it."""

    left_column: str
    left_start: int
    left_end: int
    right_column: str
    right_start: int
    right_end: int
    reason: str  # a Reason's name in lower case

    def quoting(self, left: Mapping[str, str], right: Mapping[str, str]) -> dict[str, str | int]:
        """As JSON values, with the two pieces' text out of the records' values."""
        return self._asdict() | {
            "left_text": left[self.left_column][self.left_start : self.left_end],
            "right_text": right[self.right_column][self.right_start : self.right_end],
        }


# The array form: `pair` is a position among the pairs explained, and columns and reasons are numbers.
COLUMNS = ("pair", *AlignedTerms._fields)
_REASONS = [reason.name.lower() for reason in Reason]


def naming(left_columns: Sequence[str], right_columns: Sequence[str]) -> Callable[..., AlignedTerms]:
    """What turns a row of the array form, less its `pair`, into names."""
    return lambda a, a_start, a_end, b, b_start, b_end, reason: AlignedTerms(
        left_columns[a], a_start, a_end, right_columns[b], b_start, b_end, _REASONS[reason]
    )
