"""What stages hand to each other: named flat arrays, which can be stored without pickles."""

from collections.abc import Iterable, Sequence

import numpy as np

Arrays = dict[str, np.ndarray]
ABSENT = -1


def concatenate(chunks: Sequence[Arrays]) -> Arrays:
    """Join a stage's chunks, in order, along their first axis."""
    if len(chunks) == 1:
        return chunks[0]
    return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}


def gather(chunks: Iterable[Arrays]) -> Arrays:
    """As `concatenate`, for chunks of the same types that arrive one by one. It never holds them twice."""
    chunks = iter(chunks)
    whole = next(chunks)
    for at, chunk in enumerate(chunks):
        for name, array in chunk.items():
            grown = whole[name] if at else whole[name].copy()
            grown.resize((len(grown) + len(array), *array.shape[1:]), refcheck=False)
            np.copyto(grown[len(grown) - len(array) :], array, "equiv")
            whole = whole | {name: grown}
    return whole


def select(arrays: Arrays, rows: np.ndarray | slice) -> Arrays:
    """The same rows of every array."""
    return {name: array[rows] for name, array in arrays.items()}


def offsets(lengths: Iterable[int] | np.ndarray) -> np.ndarray:
    """Where each run of a flat array starts, followed by the array's length."""
    counts = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def expand(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every number in each of some ranges, after the position of the range that it is from."""
    counts = stops - starts
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (starts - offsets(counts)[:-1])[owner]


def join(keys: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions in `keys` and in `others` of every two that are equal."""
    order = np.argsort(others, kind="stable")
    ours, theirs = expand(*equal_ranges(others[order], keys))
    return ours, order[theirs]


def equal_ranges(ordered: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each key's equals start and stop. Searching in order, and each key once, is several times quicker."""
    distinct, which = np.unique(keys, return_inverse=True)
    return np.searchsorted(ordered, distinct)[which], np.searchsorted(ordered, distinct, "right")[which]


def places_among(known: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each key's position among the `known` ones, or ABSENT. No key occurs twice."""
    places = np.full(len(keys), ABSENT, np.int32)
    ours, theirs = np.argsort(keys), np.argsort(known)
    found = np.searchsorted(known[theirs], keys[ours])
    ours, theirs = ours[found < len(known)], theirs[found[found < len(known)]]
    places[ours] = np.where(keys[ours] == known[theirs], theirs, ABSENT)
    return places


def maxima(groups: np.ndarray, values: np.ndarray, length: int, lowest: float = 0) -> np.ndarray:
    """The largest value in each group, or `lowest` if that is larger: `bincount` with max in place of a sum."""
    found = np.full(length, lowest, values.dtype)
    np.maximum.at(found, groups, values)
    return found


def best_rows(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each distinct key, in order, the first row with the largest value."""
    distinct, which = np.unique(keys, return_inverse=True)
    best = np.flatnonzero(values == maxima(which, values, len(distinct), values.min(initial=0))[which])
    first = np.full(len(distinct), len(keys))
    np.minimum.at(first, which[best], best)
    return first


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    """Names that keep several tables apart in one stage's result. `section` takes a table out again."""
    return {f"{prefix}_{name}": array for name, array in arrays.items()}


def section(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(f"{prefix}_"): array for name, array in arrays.items() if name.startswith(f"{prefix}_")}
