"""A pair's features: first those that mean the same in any collection, then some for each of these tables' fields.

A measure has a value in each direction. The lower and the higher stand for them, so left and right are treated alike.
"""

import numpy as np
from numba import njit

from linkage_core.alignment.features import GENERAL
from linkage_core.alignment.model import Crf
from linkage_core.arrays import Arrays
from linkage_core.retrieval.tfidf import cosines
from linkage_core.tables.table import Role
from linkage_core.text.similarities import SIMILARITIES
from linkage_core.within.aligner import Aligner, Direction
from linkage_core.within.measures import (
    FIELD_MATCHED,
    FIELD_SHARED,
    FIELD_WEIGHT,
    MEASURES,
    measure,
    replacements,
    spelling_likeness,
)

RENUMBERED = 2  # the place of "only a number differs"
CONFLICT = 0.2  # two filled cells conflict when neither has this share of its weight matched
PER_FIELD = ("filled", "equal", "rarity if equal", "spelling", "gap", "low share", "high share", "shared weight")
# Which features need no alignment: these general ones, and all but the last few of each field's
UNALIGNED = (
    "cosine", "title trigrams", "title spelling", "title equal", "title missing", "equal fields", "rarest equal field",
    "date gap", "quantity gap",
)  # fmt: skip
ALIGNED_PER_FIELD = 3


def pair_features(aligner: Aligner, ours: Direction, theirs: Direction) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The general features by name, and those of each field, of shape (PER_FIELD, fields, pairs)."""
    terms, vocabulary, statistics, keys, trigrams, _ = aligner.analysis
    width, left, right = len(aligner.fields), ours.records, theirs.records
    roles = np.array([field.role for field in aligner.fields])

    both = measured(aligner, ours), measured(aligner, theirs)
    sides, by_field = [side for side, _ in both], [own for _, own in both]
    weights, shared = ([own[part] for own in by_field] for part in (FIELD_WEIGHT, FIELD_SHARED))
    shares = [_ratio(own[FIELD_MATCHED], own[FIELD_WEIGHT]) for own in by_field]

    cells = [records.astype(np.int64) * width + np.arange(width)[:, None] for records in (left, right)]
    filled = (weights[0] > 0) & (weights[1] > 0)
    equal = filled & (statistics.value[cells[0]] == statistics.value[cells[1]])
    spelling = equal.astype(np.float32)
    differ = filled & ~equal
    spelling[differ] = spelling_likeness(terms, vocabulary, statistics.value, cells[0][differ], cells[1][differ])
    gap = _gaps(statistics.extent, cells[0], cells[1], roles == Role.DATE)
    low, high, common = np.minimum(*shares) * filled, np.maximum(*shares) * filled, np.minimum(*shared)
    equal_rarity = equal * statistics.value_rarity[cells[0]]

    features = {
        "cosine": cosines(keys, left, right),
        "title trigrams": cosines(trigrams, left, right),
        "only a number differs": sides[0].pop("renumbered") & sides[1].pop("renumbered"),
        "title spelling": spelling[0],
        "title equal": equal_rarity[0],
        "title missing": ~filled[0],
        "equal fields": _ratio(equal[1:].sum(0), filled[1:].sum(0)),
        "rarest equal field": equal_rarity[1:].max(0, initial=0),
        "date gap": gap[roles == Role.DATE].max(0, initial=0),
        "quantity gap": gap[roles != Role.DATE].max(0, initial=0),
    }
    for name in sides[0]:
        features[f"low {name}"] = np.minimum(sides[0][name], sides[1][name])
        features[f"high {name}"] = np.maximum(sides[0][name], sides[1][name])
    at_stake = np.minimum(np.minimum(*weights), 1)[1:]
    agreement = np.maximum(high, (2 * spelling - 1).clip(0))[1:]
    people = (roles == Role.ARTIST)[1:]
    features |= {
        "shared weight": np.log1p(np.minimum(shared[0].sum(0), shared[1].sum(0))),
        "shared title weight": np.log1p(common[0]),
        "shared weight elsewhere": np.log1p(common[1:].sum(0)),
        "agreeing fields": np.log1p((at_stake * agreement).sum(0)),
        "disagreeing fields": np.log1p((at_stake * (1 - agreement)).sum(0)),
        "conflicting fields": _ratio((at_stake * (agreement < CONFLICT)).sum(0), at_stake.sum(0) + 0.5),
        "people agree": (at_stake * agreement)[people].max(0, initial=0),
        "people disagree": (at_stake * (1 - agreement))[people].max(0, initial=0),
    }
    return features, np.stack([filled, equal, equal_rarity, spelling, gap, low, high, np.log1p(common)])


def measured(aligner: Aligner, direction: Direction) -> tuple[Arrays, np.ndarray]:
    """One direction's measures by name, and each field's, of shape (3, fields, pairs)."""
    _, records, others, matches, alignment = direction
    analysed = *aligner.analysis[:3], len(aligner.fields)
    found, by_field = measure(matches, alignment.labels, records, *analysed)
    title_weight, title_matched = by_field[FIELD_WEIGHT, 0], by_field[FIELD_MATCHED, 0]
    side = dict(zip(MEASURES, found, strict=True)) | _crf_sums(aligner.crf, alignment.features)
    side["share"] = _ratio(side["matched weight"], side["weight"])
    side["squared share"] = _ratio(side.pop("matched squared weight"), side.pop("squared weight"))
    side["title share"] = _ratio(title_matched, title_weight)
    title_terms, terms_matched = side.pop("title terms"), side.pop("title terms matched")
    side["title term share"] = _ratio(terms_matched, title_terms)
    side["title in order"] = _ratio(side.pop("title terms in order") + terms_matched.clip(max=1), title_terms)
    side["whole title"] = side["title share"] ** 4
    side["replaced"] = replacements(matches, alignment.labels, records, others, *analysed)
    side["replaced and little else"] = side["replaced"] * side["title in order"]
    side["renumbered"] = (side.pop("unmatched title words") == 0) & (side["unmatched numbers in the title"] > 0)
    side["phrase share"] = _ratio(side["heaviest matched phrase"], side["weight"])
    side["unmatched title weight"] = title_weight - title_matched
    side["unmatched weight"] = side.pop("weight") - side.pop("matched weight")
    return {name: np.log1p(value) if name in _UNBOUNDED else value for name, value in side.items()}, by_field


def speaks_against(name: str) -> bool:
    """Whether more of a general feature makes a match less likely."""
    return any(
        word in name
        for word in ("unmatched", "disagree", "conflict", "gap", "crowded", "missing", "replaced", "differs")
    )


_UNBOUNDED = {
    "crowded",
    "heaviest matched phrase",
    "heaviest unmatched phrase",
    "heaviest unmatched phrase in the title",
    "matched numbers in the title",
    "unmatched numbers in the title",
    "unmatched title weight",
    "unmatched weight",
}


def _crf_sums(crf: Crf, sums: np.ndarray) -> dict[str, np.ndarray]:
    """Equations 9 and 10, added up in groups that do not depend on the model's own list of features."""
    names = [*SIMILARITIES, "in order", "reversed", "in the same field"]
    groups = {name: np.zeros(len(sums), np.float32) for name in names}
    for own, (field_type, similarity, previous, difference) in zip(sums.T, crf.features, strict=True):
        if field_type == GENERAL:
            groups[similarity if previous is None else "reversed" if difference < 0 else "in order"] += own
        elif previous is None:
            groups["in the same field"] += own
    return groups


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.maximum(whole, 1e-6)


@njit(cache=True, nogil=True)
def _gaps(extent: np.ndarray, ours: np.ndarray, theirs: np.ndarray, is_date: np.ndarray) -> np.ndarray:
    """From 0 to 1: how far apart two dates are in years, or two quantities in proportion. 0 where one is unknown."""
    gaps = np.zeros(ours.shape, np.float32)
    for field in range(len(ours)):
        for pair in range(ours.shape[1]):
            a, b = ours[field, pair], theirs[field, pair]
            if not (np.isnan(extent[a, 0]) or np.isnan(extent[b, 0])):
                later = max(extent[a, 0], extent[b, 0])
                apart = max(later - min(extent[a, 1], extent[b, 1]), 0)
                gaps[field, pair] = apart / (apart + 2 if is_date[field] else max(later, 1e-6))
    return gaps
