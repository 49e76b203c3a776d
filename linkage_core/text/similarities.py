"""The four ways in which two words can be alike (the CRF paper's section 3.4)."""

import numpy as np
from numba import njit

from linkage_core.text.terms import CODE, NUMBER, WORD

SIMILARITIES = ("full", "abbreviation", "close string", "close number")
FULL, ABBREVIATION, CLOSE_STRING, CLOSE_NUMBER = range(4)

MIN_CLOSE_STRING = 0.66
MAX_EDITS = 3
MAX_DIFFERENCE = 2  # between whole numbers; others may differ by MAX_RATIO
MAX_RATIO = 0.05


@njit(cache=True, nogil=True, inline="always")
def count_bits(bits: np.uint64) -> int:
    count = 0
    while bits:
        bits &= bits - np.uint64(1)
        count += 1
    return count


@njit(cache=True, nogil=True, inline="always")
def allowed_edits(longer: int) -> int:
    return min(int(longer * (1 - MIN_CLOSE_STRING)), MAX_EDITS) if longer > 3 else 0


@njit(cache=True, nogil=True)
def edit_distance(letters: np.ndarray, a: int, a_length: int, b: int, b_length: int, rows: np.ndarray) -> int:
    """Insertions, deletions, substitutions and swaps of neighbours. `rows` is room to work in, 3 × (b_length + 1)."""
    for j in range(b_length + 1):
        rows[0, j] = j
    older, old, new = 2, 0, 1
    for i in range(1, a_length + 1):
        rows[new, 0] = i
        for j in range(1, b_length + 1):
            same = letters[a + i - 1] == letters[b + j - 1]
            best = min(rows[old, j] + 1, rows[new, j - 1] + 1, rows[old, j - 1] + (not same))
            if (
                i > 1
                and j > 1
                and letters[a + i - 1] == letters[b + j - 2]
                and letters[a + i - 2] == letters[b + j - 1]
            ):
                best = min(best, rows[older, j - 2] + 1)
            rows[new, j] = best
        older, old, new = old, new, older
    return rows[old, b_length]


@njit(cache=True, nogil=True, inline="always")
def abbreviates(
    letters: np.ndarray, short: int, short_length: int, short_shape: int, long: int, long_length: int, long_shape: int
) -> bool:
    """A word's start (Proc.) or its skeleton (Blvd.), a code's core (W150 of DSCW150), or a number without its unit."""
    if long_shape == WORD:
        found = 0
        for at in range(long_length):
            if letters[long + at] == letters[short + found]:
                found += 1
                if found == short_length:
                    skeleton = letters[long + long_length - 1] == letters[short + found - 1] and found <= 4
                    return at + 1 == found or (skeleton and letters[long] == letters[short])
        return False
    if long_shape != CODE or (short_shape != NUMBER and short_length < 3):
        return False
    for at in range(long, long + long_length - short_length + 1):
        found = 0
        while found < short_length and letters[at + found] == letters[short + found]:
            found += 1
        if found == short_length:
            before = at > long and 48 <= letters[at - 1] <= 57
            after = at + found < long + long_length and 48 <= letters[at + found] <= 57
            whole_number = not (before or after) and (found > 2 or long_length <= found + 2)
            if short_shape != NUMBER or found > 4 or whole_number:
                return True
    return False


@njit(cache=True, nogil=True, inline="always")
def close_numbers(a: float, b: float) -> bool:
    if a == int(a) and b == int(b):
        return abs(a - b) <= MAX_DIFFERENCE and min(a, b) >= 10
    return abs(a - b) <= MAX_RATIO * max(a, b)
