"""The pairs that resolution scores: those retrieved, and those that someone labelled."""

from collections.abc import Collection, Iterable, Iterator

import numpy as np

from linkage_core.arrays import Arrays, concatenate, select
from linkage_core.methods.method import Method
from linkage_core.tables.table import Table


def pair_keys(pairs: Arrays) -> np.ndarray:
    """One number per pair, which sorts by left and then by right."""
    return (pairs["left"].astype(np.int64) << 32) | pairs["right"]


def distinct_pairs(pairs: Arrays) -> Arrays:
    """Each once, in order."""
    keys = np.sort(pair_keys(pairs))
    keys = keys[np.diff(keys, prepend=-1) > 0]
    return {"left": (keys >> 32).astype(np.int32), "right": keys.astype(np.int32)}


def is_among(pairs: Arrays, keys: np.ndarray) -> np.ndarray:
    """Whether each pair is one of those with these sorted keys."""
    own = pair_keys(pairs)
    return np.searchsorted(keys, own, "right") > np.searchsorted(keys, own)


def merged(chunks: Iterable[Arrays], more: Arrays) -> Iterator[Arrays]:
    """Chunks of pairs in order, with those of `more` that they lack. Together the chunks may fill memory."""
    for chunk in chunks:
        keys = pair_keys(chunk)
        among = np.searchsorted(pair_keys(more), keys.max(initial=-1), "right")
        own, more = select(more, slice(among)), select(more, slice(among, None))
        yield _inserted(chunk, select(own, ~is_among(own, keys)))
    yield more


def _inserted(pairs: Arrays, more: Arrays) -> Arrays:
    if not len(more["left"]):
        return pairs
    places = np.searchsorted(pair_keys(pairs), pair_keys(more))
    return {name: np.insert(array, places, more[name], axis=0) for name, array in pairs.items()}


def with_unscored(scored: Arrays, pairs: Arrays) -> Arrays:
    """Followed by those of `pairs` that it lacks, as unlabelled pairs that do not match."""
    added = select(pairs, ~is_among(pairs, pair_keys(scored)))
    blank = np.zeros(len(added["left"]))
    return concatenate([scored, added | {"label": blank.astype(np.int8) - 1, "probability": blank, "match": blank > 0}])


def marked(table: Table, ids: Collection[str]) -> np.ndarray:
    """Whether each record is one of these."""
    return np.fromiter(map(set(ids).__contains__, table.ids), bool) if ids else np.zeros(len(table), bool)


def with_labelled_pairs(method: Method, terms: Arrays, retrieved: Arrays) -> Arrays:
    """Each pair once, in order, with its `label`: 1, 0, or -1 for none."""
    labelled, keys, pairs = method.task.labelled, pair_keys(retrieved), retrieved
    if not (np.diff(keys) > 0).all():
        keys, first = np.unique(keys, return_index=True)
        pairs = select(retrieved, first)
    missed = select(labelled, ~is_among(labelled, keys))
    if len(missed["left"]):
        missed["features"] = method.align(terms, missed["left"], missed["right"])
        pairs = _inserted(pairs, missed)
        keys = pair_keys(pairs)
    label = np.full(len(keys), -1, np.int8)
    if method.task.no_partner:
        alone = marked(method.task.left, method.task.no_partner)
        label[alone[pairs["left"]]] = 0
        if method.task.deduplicates:
            label[alone[pairs["right"]]] = 0
    label[np.searchsorted(keys, pair_keys(labelled))] = labelled["label"]
    return pairs | {"label": label}
