"""What the formats are written from."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import quote

from linkage_core.evidence import AlignedTerms

FORMAT = 1  # of our own JSON Lines


class Status(StrEnum):
    ACCEPTED = "accepted"
    UNREVIEWED = "unreviewed"
    REJECTED = "rejected"
    RELATED = "related"
    NO_PARTNER = "no_partner"


class Side(NamedTuple):
    name: str
    columns: Sequence[str]
    namespace: str  # a record's IRI is this and its id

    def iri(self, item: "Item") -> str:
        return self.namespace + item.quoted_id


class Item(NamedTuple):
    id: str
    title: str
    cells: Sequence[str]

    @property
    def quoted_id(self) -> str:
        return quote(self.id, safe="")


class Pair(NamedTuple):
    """With NO_PARTNER, one of the records is missing. A proposal has a probability, and a decision the rest."""

    left: Item | None
    right: Item | None
    status: Status
    probability: float | None = None
    decided_by: str | None = None
    decided_at: datetime | None = None
    note: str | None = None
    outdated: bool = False  # one of the records has changed since the decision
    in_bulk: bool = False  # it was accepted with many others, unseen
    evidence: Sequence[AlignedTerms] = ()
