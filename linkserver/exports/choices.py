"""What can be asked of a download. It needs no database, so that the command line can list it."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from linkage_core.errors import InputError, gettext_noop
from linkage_core.exports.linked_data import CLOSE_MATCH


class Format(NamedTuple):
    content: str
    extension: str
    title: str  # untranslated


FORMATS = {
    "table-xlsx": Format("table", "xlsx", gettext_noop("Your table with link columns added (Excel)")),
    "table-csv": Format("table", "csv", gettext_noop("Your table with link columns added (CSV)")),
    "pairs-xlsx": Format("pairs", "xlsx", gettext_noop("A list of pairs (Excel)")),
    "pairs-csv": Format("pairs", "csv", gettext_noop("A list of pairs (CSV)")),
    "clusters-xlsx": Format("clusters", "xlsx", gettext_noop("Clusters of duplicates (Excel)")),
    "clusters-csv": Format("clusters", "csv", gettext_noop("Clusters of duplicates (CSV)")),
    "jsonl": Format("links", "jsonl", gettext_noop("Pairs with their evidence (JSON Lines)")),
    "sssom": Format("links", "sssom.tsv", gettext_noop("A mapping set, with rejections and “no partner” (SSSOM)")),
    "jsonld": Format("links", "jsonld", gettext_noop("Linked data (JSON-LD)")),
    "decisions": Format("decisions", "jsonl", gettext_noop("Every decision, to import elsewhere (JSON Lines)")),
}
SIDES = ("left", "right")
_IRI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:[^\s<>\"{}|\\^`]+")


@dataclass(frozen=True)
class Choices:
    format: str = "table-xlsx"
    min_probability: float | None = None  # from which proposals are added; None adds none
    all_verdicts: bool = False  # in a list of pairs or JSON Lines; SSSOM always has them
    side: str = "left"  # whose table
    predicate: str = CLOSE_MATCH
    left_namespace: str = ""
    right_namespace: str = ""

    def __post_init__(self) -> None:
        if self.min_probability is not None and not 0 <= self.min_probability <= 1:
            raise InputError(gettext_noop("A probability is a number from 0 to 1."))
        for namespace in filter(None, (self.left_namespace, self.right_namespace)):
            if not (_IRI.fullmatch(namespace) and namespace.isprintable()):
                raise InputError(
                    gettext_noop("“%(text)s” is not the start of an address, such as https://example.org/objects/."),
                    text=namespace,
                )
