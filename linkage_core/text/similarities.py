"""The four ways in which two words can be alike (the CRF paper's section 3.4)."""

import numpy as np
from numba import njit

from linkage_core.text.terms import CODE, NUMBER, WORD

SIMILARITIES = ("full", "abbreviation", "close string", "close number")
FULL, ABBREVIATION, CLOSE_STRING, CLOSE_NUMBER = range(4)

EDITS_FROM = 4, 6, 9  # letters in the longer word, for one edit, two and three
MAX_DIFFERENCE = 2  # between whole numbers; others may differ by MAX_RATIO
MAX_RATIO = 0.05
HALF = 2048  # a code point is two digits in this base
PLACES = 2 * HALF


@njit(cache=True, nogil=True, inline="always")
def allowed_edits(longer: int) -> int:
    return (longer >= EDITS_FROM[0]) + (longer >= EDITS_FROM[1]) + (longer >= EDITS_FROM[2])


@njit(cache=True, nogil=True, inline="always")
def edit_distance(letters: np.ndarray, a: int, a_length: int, b: int, b_length: int, places: np.ndarray) -> int:
    """Insertions, deletions, substitutions and swaps of neighbours, by Hyyrö's bit vectors. `a` has 1 to 64 letters.

    `places` is room to work in, PLACES zeros, and is left so. It says where in `a` each half of a code point occurs.
    """
    one = np.uint64(1)
    for at in range(a_length):
        places[letters[a + at] % HALF] |= one << np.uint64(at)
        places[HALF + letters[a + at] // HALF] |= one << np.uint64(at)
    up, down, diagonal, before = ~np.uint64(0), np.uint64(0), np.uint64(0), np.uint64(0)
    distance, last = a_length, one << np.uint64(a_length - 1)
    for at in range(b, b + b_length):
        same = places[letters[at] % HALF] & places[HALF + letters[at] // HALF]
        swapped = ((~diagonal & same) << one) & before
        diagonal = (((same & up) + up) ^ up) | same | down | swapped
        rises, falls = down | ~(diagonal | up), diagonal & up
        distance += ((rises & last) != 0) - ((falls & last) != 0)
        rises, falls = rises << one | one, falls << one
        up, down, before = falls | ~(diagonal | rises), rises & diagonal, same
    for at in range(a, a + a_length):
        places[letters[at] % HALF] = places[HALF + letters[at] // HALF] = 0
    return distance


@njit(cache=True, nogil=True, inline="always")
def abbreviates(
    letters: np.ndarray, short: int, short_length: int, short_shape: int, long: int, long_length: int, long_shape: int
) -> bool:
    """A word's start (Proc.) or its skeleton (Blvd.), a code's core (W150 of DSCW150), or a number without its unit."""
    if long_shape == WORD:
        if letters[long] != letters[short]:
            return False
        found = 0
        for at in range(long_length):
            if letters[long + at] == letters[short + found]:
                found += 1
                if found == short_length:
                    skeleton = letters[long + long_length - 1] == letters[short + found - 1] and found <= 4
                    return at + 1 == found or skeleton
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
