"""A pair's features: first those that mean the same in any collection, then some for each of these tables' fields.

A measure has a value in each direction. The lower and the higher stand for them, so left and right are treated alike.
"""

import numpy as np
from numba import njit

from linkage_core.retrieval.tfidf import cosines
from linkage_core.tables.table import Role
from linkage_core.within.aligner import Aligner, Direction
from linkage_core.within.cells import compare_cells
from linkage_core.within.measures import MEASURES, Measures, damped, measured, ratio

_OF_CELLS = (
    "cosine", "title trigrams", "only a number differs", "title spelling", "title equal", "title missing",
    "equal fields", "rarest equal field", "date gap", "quantity gap",
)  # fmt: skip
_OF_FIELDS = (
    "shared weight", "shared title weight", "shared weight elsewhere", "agreeing fields", "disagreeing fields",
    "conflicting fields", "people agree", "people disagree",
)  # fmt: skip
GENERAL = (*_OF_CELLS, *(f"{which} {name}" for name in MEASURES for which in ("low", "high")), *_OF_FIELDS)
PER_FIELD = ("filled", "equal", "rarity if equal", "spelling", "gap", "low share", "high share", "shared weight")
RENUMBERED = GENERAL.index("only a number differs")
CONFLICT = 0.2  # two filled cells conflict when neither has this share of its weight matched

_NAMED = np.dtype([(name, np.float32) for name in GENERAL])
_COUNTS = len(_OF_CELLS), len(MEASURES), len(GENERAL), len(PER_FIELD)


def pair_features(aligner: Aligner, ours: Direction, theirs: Direction) -> np.ndarray:
    """Of shape (pairs, features): GENERAL, and then PER_FIELD for each field."""
    terms, vocabulary, statistics, keys, trigrams = aligner.analysis
    is_date, people = (np.array([field.role is role for field in aligner.fields]) for role in (Role.DATE, Role.ARTIST))
    records = ours.records, theirs.records
    cells = compare_cells(terms, vocabulary, statistics, is_date, *records)
    both = measured(aligner, ours), measured(aligner, theirs)
    return _rows(cosines(keys, *records), cosines(trigrams, *records), cells, *both, is_date, people)


@njit(cache=True, nogil=True, error_model="numpy")
def _rows(
    cosine: np.ndarray,
    trigrams: np.ndarray,
    cells: np.ndarray,
    ours: Measures,
    theirs: Measures,
    is_date: np.ndarray,
    people: np.ndarray,
) -> np.ndarray:
    (pairs, width), (first, measures, general, per_field) = cells.shape, _COUNTS
    named, rows = np.zeros(pairs, _NAMED), np.empty((pairs, general + per_field * width), np.float32)
    values, a, b = named.view(np.float32), ours.pairs.view(np.float32), theirs.pairs.view(np.float32)
    for pair in range(pairs):
        found, title = named[pair], cells[pair, 0]
        equal = filled = at_stake = agreeing = conflicting = elsewhere = our_shared = their_shared = 0.0
        for field in range(width):
            cell, our, their = cells[pair, field], ours.fields[pair, field], theirs.fields[pair, field]
            shares = ratio(our["matched"], our["weight"]), ratio(their["matched"], their["weight"])
            low, high = min(shares) * cell["filled"], max(shares) * cell["filled"]
            common = min(our["shared"], their["shared"])
            own = cell["filled"], cell["equal"], cell["rarity if equal"], cell["spelling"], cell["gap"]
            for at, value in enumerate(own + (low, high, damped(common))):  # noqa: RUF005 (Numba cannot unpack here)
                rows[pair, np.uint64(general + field * per_field + at)] = value
            our_shared, their_shared = our_shared + our["shared"], their_shared + their["shared"]
            found["date gap"] = max(found["date gap"], cell["gap"] * is_date[field])
            found["quantity gap"] = max(found["quantity gap"], cell["gap"] * (not is_date[field]))
            if field == 0:
                found["shared title weight"] = damped(common)
                continue
            weight, agreement = min(our["weight"], their["weight"], 1), max(high, 2 * cell["spelling"] - 1)
            equal, filled, elsewhere = equal + cell["equal"], filled + cell["filled"], elsewhere + common
            at_stake, agreeing = at_stake + weight, agreeing + weight * agreement
            conflicting += weight * (agreement < CONFLICT)
            found["rarest equal field"] = max(found["rarest equal field"], cell["rarity if equal"])
            if people[field]:
                found["people agree"] = max(found["people agree"], weight * agreement)
                found["people disagree"] = max(found["people disagree"], weight * (1 - agreement))
        found["cosine"], found["title trigrams"] = cosine[pair], trigrams[pair]
        found["only a number differs"] = ours.renumbered[pair] and theirs.renumbered[pair]
        found["title spelling"], found["title equal"] = title["spelling"], title["rarity if equal"]
        found["title missing"], found["equal fields"] = 1 - title["filled"], ratio(equal, filled)
        found["shared weight"], found["shared weight elsewhere"] = (
            damped(min(our_shared, their_shared)),
            damped(elsewhere),
        )
        found["agreeing fields"], found["disagreeing fields"] = damped(agreeing), damped(at_stake - agreeing)
        found["conflicting fields"] = ratio(conflicting, at_stake + 0.5)
        for at in range(general):
            rows[pair, at] = values[pair * general + at]
        for at in range(measures):
            both = a[pair * measures + at], b[pair * measures + at]
            rows[pair, first + 2 * at], rows[pair, first + 2 * at + 1] = min(both), max(both)
    return rows
