"""What two records' cells say as wholes, without an alignment."""

import numpy as np
from numba import njit

from linkage_core.text.similarities import PLACES, edit_distance
from linkage_core.text.terms import Terms, Vocabulary
from linkage_core.within.statistics import Statistics

SHORT_CELL = 20  # letters
REMEMBERED = 256  # values whose spelling against one left record's is kept
COMPARED = np.dtype([(name, np.float32) for name in ("filled", "equal", "rarity if equal", "spelling", "gap")])


@njit(cache=True, nogil=True, error_model="numpy")
def compare_cells(
    terms: Terms,
    vocabulary: Vocabulary,
    statistics: Statistics,
    is_date: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
) -> np.ndarray:
    """Of COMPARED, and of shape (pairs, fields). Quickest when pairs with the same left record are together.

    `spelling` is 1 less the normalised edit distance, or 0 where a cell is long. `gap`, from 0 to 1, is how far apart
    two dates are in years, or two quantities in proportion.
    """
    cell_terms, word, word_letters, letters = terms.cell_terms, terms.word, vocabulary.word_letters, vocabulary.letters
    value, value_rarity, extent, width = statistics.value, statistics.value_rarity, statistics.extent, len(is_date)
    compared = np.zeros((len(left), width), COMPARED)
    spelt, places = np.empty((width + 1) * SHORT_CELL, np.uint32), np.zeros(PLACES, np.uint64)
    lengths, known, likeness = np.zeros(width + 1, np.int64), np.full((REMEMBERED, 2), -1), np.zeros(REMEMBERED, "f")

    def spell(cell: np.int64, place: int) -> None:
        length = 0
        for term in range(cell_terms[cell], cell_terms[cell + 1]):
            first, last = word_letters[word[term]], word_letters[word[term] + 1]
            length += last - first
            if length > SHORT_CELL:
                break
            for at in range(first, last):
                spelt[np.uint64(place * SHORT_CELL + length - last + at)] = letters[np.uint64(at)]
        lengths[place] = length

    for pair in range(len(left)):
        for field in range(width):
            found, a, b = (
                compared[pair, field],
                np.int64(left[pair]) * width + field,
                np.int64(right[pair]) * width + field,
            )
            if pair == 0 or left[pair] != left[pair - 1]:
                spell(a, field)
            if not (np.isnan(extent[a, 0]) or np.isnan(extent[b, 0])):
                later = max(extent[a, 0], extent[b, 0])
                apart = max(later - min(extent[a, 1], extent[b, 1]), 0)
                found["gap"] = apart / (apart + 2 if is_date[field] else max(later, 1e-6))
            if lengths[field] == 0 or cell_terms[b] == cell_terms[b + 1]:
                continue
            found["filled"] = 1
            if value[a] == value[b]:
                found["equal"], found["spelling"], found["rarity if equal"] = 1, 1, value_rarity[value[a]]
            elif lengths[field] <= SHORT_CELL:
                slot = value[b] & (REMEMBERED - 1)
                if known[slot, 0] != value[a] or known[slot, 1] != value[b]:
                    known[slot, 0], known[slot, 1], likeness[slot] = value[a], value[b], 0
                    spell(b, width)
                    ours, theirs = lengths[field], lengths[width]
                    if theirs <= SHORT_CELL:
                        edits = edit_distance(spelt, field * SHORT_CELL, ours, width * SHORT_CELL, theirs, places)
                        likeness[slot] = 1 - edits / max(ours, theirs)
                found["spelling"] = likeness[slot]
    return compared
