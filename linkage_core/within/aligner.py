"""A CRF at work on the records of one analysis."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from linkage_core.alignment.matches import NULL, Matches
from linkage_core.alignment.model import Alignment, Crf
from linkage_core.arrays import expand
from linkage_core.errors import InputError, gettext_noop
from linkage_core.evidence import Reason
from linkage_core.text.similarities import SIMILARITIES
from linkage_core.threads import in_blocks
from linkage_core.within.analysis import Analysis
from linkage_core.within.fields import ABSENT, Field
from linkage_core.within.matching import TAKES_OTHER_TYPE, compare, matches
from linkage_core.within.presets import OTHER

PAIRS_PER_BLOCK = 2000  # no power of two, or the rows of features would evict each other from the cache
COMPARISONS_PER_BLOCK = 1 << 24  # at most; bounds the memory that a thread reserves
_REASONS = np.array([Reason.EQUAL, Reason.ABBREVIATION, Reason.CLOSE_STRING, Reason.CLOSE_NUMBER])


class Direction(NamedTuple):
    """One side's terms, labelled with the other's."""

    first_pair: int  # of this block, among all the pairs
    records: np.ndarray
    others: np.ndarray
    matches: Matches
    alignment: Alignment


class Aligner:
    """Records are numbered as in the analysis."""

    def __init__(self, analysis: Analysis, fields: Sequence[Field], crf: Crf) -> None:
        if tuple(crf.similarities) != SIMILARITIES:
            raise InputError(gettext_noop("This alignment model is for two languages, and these records are in one."))
        self.analysis, self.fields, self.crf = analysis, fields, crf
        known = {name: at for at, name in enumerate(crf.field_types)}
        self.types = np.array([[known.get(field.type, known.get(OTHER, 0)) for field in fields]] * 2)
        for side in (0, 1):
            if sum(field[side] != ABSENT for field in fields) == 1:
                self.types[side] = TAKES_OTHER_TYPE

    def matches(self, left: np.ndarray, right: np.ndarray) -> list[Matches]:
        """For labelling the left records, and for labelling the right ones."""
        terms, term_field = self.analysis.terms, self.analysis.statistics.term_field
        likenesses = compare(terms, self.analysis.vocabulary, len(self.fields), left, right)
        sides = enumerate([(left, right), (right, left)])
        return [matches(likenesses, side, terms, term_field, self.types, *records) for side, records in sides]

    def each_block(
        self, work: Callable[[Direction, Direction], np.ndarray], left: np.ndarray, right: np.ndarray
    ) -> np.ndarray:
        """The rows that `work` makes of the pairs' two alignments, on all cores."""

        def block(pairs: slice) -> np.ndarray:
            records = left[pairs], right[pairs]
            both = zip(records, records[::-1], self.matches(*records), strict=True)
            return work(*(Direction(pairs.start, ys, xs, found, self.crf.align(found)) for ys, xs, found in both))

        longest = int(np.diff(self.first_terms).max(initial=1))
        size = min(PAIRS_PER_BLOCK, COMPARISONS_PER_BLOCK // longest**2 + 1)
        return np.concatenate(in_blocks(block, len(left), size))

    @property
    def first_terms(self) -> np.ndarray:
        return self.analysis.terms.cell_terms[:: len(self.fields)]

    def terms_of(self, records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each term that `Matches` counts for these records: its pair, and its position among all terms."""
        return expand(self.first_terms[records], self.first_terms[records + 1])

    def evidence(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Rows of `evidence.COLUMNS`."""
        terms, term_field = self.analysis.terms, self.analysis.statistics.term_field
        columns = np.array([field[:2] for field in self.fields])

        def rows(labelled: Direction, _: Direction) -> np.ndarray:
            pair, y = self.terms_of(labelled.records)
            aligned = labelled.alignment.labels != NULL
            y, label, found = y[aligned], labelled.alignment.labels[aligned], labelled.matches
            x, last = found.start[label], found.end[label] - 1
            ours = columns[term_field[y], 0], terms.start[y], terms.end[y]
            theirs = columns[term_field[x], 1], terms.start[x], terms.end[last]
            reason = _REASONS[found.similarities[label].argmax(1)]
            return np.column_stack([labelled.first_pair + pair[aligned], *ours, *theirs, reason]).astype(np.int32)

        return self.each_block(rows, left, right)
