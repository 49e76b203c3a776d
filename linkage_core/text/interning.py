"""Small consecutive numbers for 64-bit hashes, without sorting them."""

from typing import NamedTuple

import numpy as np
from numba import njit

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Interned(NamedTuple):
    numbers: np.ndarray  # (hashes,) counted in the order of first appearance
    first: np.ndarray  # (distinct,) where each number first appears
    distinct: np.ndarray  # (distinct,) each number's hash
    table: np.ndarray  # open addressing; -1 where empty


@njit(cache=True, nogil=True, inline="always")
def extended(hashed: np.uint64, value: int | np.integer) -> np.uint64:
    """The hash of a sequence with one more value."""
    mixed = (hashed ^ np.uint64(value)) * MULTIPLIER
    return mixed ^ (mixed >> np.uint64(29))


@njit(cache=True, nogil=True, inline="always")
def place(table: np.ndarray, distinct: np.ndarray, hashed: np.uint64) -> int:
    """Where in `table` a hash's number is, or would be."""
    at = int(np.int64(hashed >> np.uint64(8))) & (len(table) - 1)
    while table[at] >= 0 and distinct[table[at]] != hashed:
        at = (at + 1) & (len(table) - 1)
    return at


@njit(cache=True, nogil=True)
def intern(hashes: np.ndarray) -> Interned:
    numbers, first = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int32)
    distinct, table = np.empty(len(hashes), np.uint64), np.full(1024, -1, np.int32)
    count = 0
    for at in range(len(hashes)):
        if 3 * count > len(table):
            table = np.full(4 * len(table), -1, np.int32)
            for number in range(count):
                table[place(table, distinct, distinct[number])] = number
        slot = place(table, distinct, hashes[at])
        if table[slot] < 0:
            table[slot], first[count], distinct[count] = count, at, hashes[at]
            count += 1
        numbers[at] = table[slot]
    return Interned(numbers, first[:count].copy(), distinct[:count].copy(), table)


@njit(cache=True, nogil=True)
def numbered_after(known: np.ndarray, interned: Interned) -> np.ndarray:
    """For each distinct hash its position among the `known` ones, or the next number after those."""
    _, _, distinct, table = interned
    numbers = np.full(len(distinct), -1, np.int32)
    for at in range(len(known)):
        slot = place(table, distinct, known[at])
        if table[slot] >= 0:
            numbers[table[slot]] = at
    new = np.flatnonzero(numbers < 0)
    numbers[new] = len(known) + np.arange(len(new))
    return numbers
