"""A history of decisions as JSON Lines, oldest first, to be written and read back."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple
from uuid import UUID

from linkage_core.errors import InputError, gettext_noop
from linkage_core.exports.content import FORMAT
from linkage_core.exports.reading import read_lines
from linkage_core.exports.text import json_lines
from linkage_core.formats import refuse_later

# How many records a verdict is about.
_RECORDS = {"accept": (2,), "reject": (2,), "related": (2,), "no_partner": (1,), "undo": (1, 2)}
# The verdicts that each kind of batch gives.
_BATCHES = {"bulk": ("accept",), "split": ("accept", "reject", "undo"), "merge": ("accept", "undo"), "undo": ("undo",)}


class Decided(NamedTuple):
    left_id: str | None
    right_id: str | None
    verdict: str
    decided_by: str
    decided_at: datetime
    note: str = ""
    from_right: bool = False  # it was made in a linkage of the two datasets the other way round
    outdated: bool = False
    # The titles show whether the ids mean the same records where the file is read.
    left_title: str | None = None
    right_title: str | None = None
    batch: str | None = None  # a UUID
    batch_kind: str = ""

    def swapped(self) -> "Decided":
        turned = self._replace(left_id=self.right_id, right_id=self.left_id, from_right=not self.from_right)
        return turned._replace(left_title=self.right_title, right_title=self.left_title)


def decision_lines(history: Iterable[Decided]) -> Iterator[bytes]:
    return json_lines({"format": FORMAT, **one._asdict(), "decided_at": one.decided_at.isoformat()} for one in history)


def read_decisions(data: bytes) -> dict[int, Decided]:
    """By line number."""
    return read_lines(data, _checked)


def _checked(line: Any) -> Decided:
    try:
        return _decided(line)
    except (ValueError, TypeError, LookupError, OverflowError):
        raise InputError(
            gettext_noop("This is not a decision as linkserver writes it in a file of decisions.")
        ) from None


def _decided(line: Any) -> Decided:
    given: dict[str, Any] = {name: line[name] for name in Decided._fields if name in line}
    refuse_later(line["format"], FORMAT)
    when = datetime.fromisoformat(given.pop("decided_at"))
    one = Decided(**given, decided_at=when.astimezone(UTC))
    stored = f"{one.left_id}{one.right_id}{one.decided_by}{one.note}".encode()
    if (
        not all(isinstance(value, kind) for value, kind in zip(one, Decided.__annotations__.values(), strict=True))
        or (bool(one.left_id) + bool(one.right_id)) not in _RECORDS[one.verdict]
        or not (when.tzinfo and when.year > 1 and one.decided_by)
        or b"\0" in stored
        or ((one.batch or one.batch_kind) and not (UUID(one.batch) and one.verdict in _BATCHES[one.batch_kind]))
    ):
        raise ValueError(line)
    return one
