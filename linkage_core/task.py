"""Everything that a run depends on."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

import numpy as np

from linkage_core.arrays import Arrays
from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.table import Table


@dataclass(frozen=True)
class Settings:
    """Plain JSON values, so that a linkage can store them."""

    method: str = "auto"
    top: int = 10
    one_to_one: bool | None = None  # None infers it from the data
    crf: Mapping[str, Any] | None = None  # a CRF as JSON, in place of the shipped one
    encoder: str | None = None  # a sentence-transformers model's name or folder
    # The embedding paper's equations 2 and 3
    alpha: float = 0.6
    beta: float = 0.2
    gamma: float = 0.2
    d_max: float = 20
    translation_column: str | None = None

    def __post_init__(self) -> None:
        if self.top < 1:
            raise InputError(gettext_noop("At least one candidate must be listed for each record."))
        if not (0 < self.alpha < inf and 0 <= self.beta < inf and 0 <= self.gamma < inf):
            raise InputError(gettext_noop("The title's weight α must be above 0, and β and γ must be 0 or more."))
        if not 0 < self.d_max < inf:
            raise InputError(gettext_noop("d_max must be a number of years above 0."))


class Artist(NamedTuple):
    """One entry of an authority list."""

    names: Sequence[str]  # in any script, aliases included
    generation: int | None = None


class GlossaryEntry(NamedTuple):
    japanese: str
    english: str
    correct: bool = True  # False forbids learning this pair


@dataclass
class Task:
    """Two tables to link, or one to deduplicate.

    Stages name a record by its position in `left` or `other`. The tables are sorted by id first, so that the order of
    a file's rows changes nothing.
    """

    left: Table
    right: Table | None = None
    labels: Mapping[tuple[str, str], bool] = field(default_factory=dict)
    no_partner: Set[str] = frozenset()  # left records known to have no partner
    settings: Settings = Settings()
    authority: Sequence[Artist] = ()
    glossary: Sequence[GlossaryEntry] = ()
    embeddings: Mapping[str, np.ndarray] | None = None  # `Embeddings.to_arrays()`: word vectors and their mapping

    def __post_init__(self) -> None:
        self.left = self.left.sorted_by_id()
        if self.right is not None:
            self.right = self.right.sorted_by_id()

    @property
    def deduplicates(self) -> bool:
        return self.right is None

    @property
    def other(self) -> Table:
        """The table that holds the candidates."""
        return self.left if self.right is None else self.right

    @property
    def crosses_languages(self) -> bool:
        return self.left.language != self.other.language

    @cached_property
    def labelled(self) -> Arrays:
        """`left`, `right` and `label` of each labelled pair whose records are still there, in order."""
        left, right = self.left.ids, self.other.ids
        pairs = {}
        for (left_id, right_id), label in self.labels.items():
            a, b = bisect_left(left, left_id), bisect_left(right, right_id)
            if left_id in left[a : a + 1] and right_id in right[b : b + 1]:
                pairs[(min(a, b), max(a, b)) if self.deduplicates else (a, b)] = label
        rows = np.array([(*pair, label) for pair, label in sorted(pairs.items())], np.int32).reshape(-1, 3)
        return {"left": rows[:, 0].copy(), "right": rows[:, 1].copy(), "label": rows[:, 2].astype(bool)}
