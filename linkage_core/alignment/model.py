"""The term-matching CRF of Vu, Takasu and Adachi: features with their weights, stored as JSON."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from linkage_core.alignment.features import GENERAL, Feature, Firings, Lookup, feature_sums, fire, lookup, site_scores
from linkage_core.alignment.kernel import path_indicators, viterbi
from linkage_core.alignment.matches import Edges, Matches, find_edges
from linkage_core.errors import InputError, gettext_noop
from linkage_core.formats import refuse_later

FORMAT = 1
MAX_FEATURES = 20_000
MAX_SIMILARITIES = 32


class Alignment(NamedTuple):
    labels: np.ndarray  # (terms,) each term's match, or NULL
    lengths: np.ndarray  # (pairs,) |Y|
    edges: Edges
    firings: Firings

    def features(self, columns: np.ndarray) -> np.ndarray:
        """Equations 9 and 10, of shape (pairs, columns). `columns` says which each feature is added to."""
        firings = self.firings._replace(feature=columns.astype(np.int32).take(self.firings.feature))
        sums = feature_sums(firings, *path_indicators(self.edges, self.labels), len(self.lengths), columns.max() + 1)
        return sums / np.maximum(self.lengths, 1)[:, None]


@dataclass(frozen=True)
class Crf:
    similarities: Sequence[str]  # the columns of `Matches.similarities`
    features: Sequence[Feature]
    weights: Sequence[float]
    trained_on: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def untrained(cls, similarities: Sequence[str], features: Sequence[Feature]) -> Self:
        return cls(similarities, features, [0.0] * len(features))

    @cached_property
    def field_types(self) -> list[str]:
        """What `Matches.field_type` counts in."""
        return list(dict.fromkeys([GENERAL, *(feature.field_type for feature in self.features)]))

    @cached_property
    def lookup(self) -> Lookup:
        return lookup(self.features, self.field_types, self.similarities)

    def with_features(self, features: Sequence[Feature]) -> Self:
        """The same model over other features: those that it knows keep their weights, and the rest start at 0."""
        known = dict(zip(self.features, self.weights, strict=True))
        return replace(self, features=features, weights=[known.get(feature, 0.0) for feature in features])

    def align(self, matches: Matches) -> Alignment:
        """Equation 2: the most probable labelling of each pair."""
        edges = find_edges(matches)
        firings = fire(matches, edges, self.lookup)
        scores = site_scores(firings, np.array(self.weights, float), len(matches.start), len(edges.previous))
        return Alignment(viterbi(matches, edges, *scores), np.diff(matches.pair_terms), edges, firings)

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": "crf",
            "format": FORMAT,
            "trained_on": dict(self.trained_on),
            "similarities": list(self.similarities),
            "features": [[*feature, weight] for feature, weight in zip(self.features, self.weights, strict=True)],
        }

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        try:
            refuse_later(stored["format"], FORMAT)
            rows = stored["features"]
            features, weights = [Feature(*row[:-1]) for row in rows], [float(row[-1]) for row in rows]
            crf = cls(list(map(str, stored["similarities"])), features, weights, dict(stored["trained_on"]))
            sound = (
                stored["kind"] == "crf"
                and 0 < len(set(features)) == len(rows) <= MAX_FEATURES
                and len(crf.similarities) <= MAX_SIMILARITIES
                and all(map(math.isfinite, weights))
                and (crf.lookup.nodes >= 0).any()
            )
        except (LookupError, TypeError, ValueError, OverflowError):
            sound = False
        if not sound:
            raise InputError(gettext_noop("This is not an alignment model that linkserver exported."))
        return crf
