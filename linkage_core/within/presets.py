"""The shipped CRFs' sets of feature functions: the paper's Tables 2 and 3, and one for any field types."""

import json
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from linkage_core.alignment.features import GENERAL, Feature
from linkage_core.alignment.model import Crf
from linkage_core.text.similarities import SIMILARITIES

CRFS = Path(__file__).with_name("crfs.json")
OTHER = "other"  # stands in for the type of any column that a model has no features for

_FULL, _SHORT, _CLOSE, _NUMBER = SIMILARITIES

TABLE_2 = [
    *(
        Feature("author", similarity, previous, difference)
        for difference in (1, -1)
        for previous in (_FULL, _SHORT)
        for similarity in (_FULL, _SHORT)
    ),
    Feature("author", _FULL),
    *(
        Feature("title", *pair)
        for pair in [(_FULL, _FULL), (_FULL, _SHORT), (_SHORT, _FULL), (_FULL, _CLOSE), (_CLOSE, _FULL)]
    ),
    Feature("title", _FULL),
    *(Feature("venue", *pair) for pair in [(_FULL, _FULL), (_SHORT, _FULL), (_FULL, _SHORT)]),
    Feature("venue", _FULL),
    *(Feature(field_type, similarity) for field_type in ("page", "year") for similarity in (_FULL, _NUMBER)),
]

TABLE_3 = [
    *(
        Feature(GENERAL, *pair)
        for pair in [(_FULL, _FULL), (_SHORT, _FULL), (_FULL, _SHORT), (_CLOSE, _FULL), (_FULL, _CLOSE)]
    ),
    Feature(GENERAL, _FULL),
    Feature(GENERAL, _SHORT),
]


def derived(field_types: Iterable[str]) -> list[Feature]:
    """General features for every similarity and both label differences, and for each type those that tell it apart."""
    edges = [(_FULL, _FULL), (_SHORT, _FULL), (_FULL, _SHORT), (_SHORT, _SHORT), (_CLOSE, _FULL), (_FULL, _CLOSE)]
    features = [Feature(GENERAL, _FULL, _FULL, 0)]  # the halves of a word that the other record writes as one
    for field_type in dict.fromkeys([GENERAL, *field_types]):
        features += [Feature(field_type, similarity) for similarity in SIMILARITIES]
        features += [Feature(field_type, *pair, 1) for pair in edges[: 6 if field_type == GENERAL else 3]]
        if field_type in (GENERAL, "author"):
            features += [Feature(field_type, *pair, -1) for pair in edges[:4]]
    return features


@cache
def shipped(name: str) -> Crf:
    """ "default", "table 2" or "table 3"."""
    return Crf.from_json(json.loads(CRFS.read_text())[name])


def with_types(crf: Crf, field_types: Iterable[str]) -> Crf:
    """`crf` with features of their own for types that it lacks, which start from the weights of OTHER."""
    new = [field_type for field_type in dict.fromkeys(field_types) if field_type not in crf.field_types]
    generic = [(own, weight) for own, weight in zip(crf.features, crf.weights, strict=True) if own.field_type == OTHER]
    features = [own._replace(field_type=field_type) for field_type in new for own, _ in generic]
    weights = [weight for _, weight in generic] * len(new)
    return replace(crf, features=[*crf.features, *features], weights=[*crf.weights, *weights])
