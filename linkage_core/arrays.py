"""What stages hand to each other: named flat arrays, which can be stored without pickles."""

from collections.abc import Iterable, Sequence

import numpy as np

Arrays = dict[str, np.ndarray]


def concatenate(chunks: Sequence[Arrays]) -> Arrays:
    """Join a stage's chunks, in order, along their first axis."""
    if len(chunks) == 1:
        return chunks[0]
    return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}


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
