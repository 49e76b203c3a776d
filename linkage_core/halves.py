"""Features are kept as 16-bit floats, which NumPy converts one by one in software and Numba does not know."""

import numpy as np
from numba import njit

_VALUES = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)
_REBIAS = np.float32(2.0**-112)  # from a 32-bit float's exponent to a 16-bit one's


@njit(cache=True, nogil=True)
def halved(rows: np.ndarray) -> np.ndarray:
    """The bits of 32-bit floats below 65,504 as 16-bit ones."""
    values, found = rows.ravel(), np.empty(rows.size, np.uint16)
    for at in range(len(values)):
        own = np.float32(values[at] * _REBIAS).view(np.uint32)
        found[at] = (own >> 16 & 0x8000) | ((own + 0xFFF + (own >> 13 & 1)) >> 13 & 0x7FFF)
    return found.reshape(rows.shape)


def clipped_products(features: np.ndarray, lowest: np.ndarray, highest: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`features.clip(lowest, highest) @ weights`, for 16-bit features."""
    used = np.flatnonzero(weights)
    return _products(features.view(np.uint16), _VALUES, used, lowest[used], highest[used], weights[used])


@njit(cache=True, nogil=True, fastmath=True)
def _products(
    bits: np.ndarray, values: np.ndarray, used: np.ndarray, lowest: np.ndarray, highest: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    found = np.empty(len(bits))
    for pair in range(len(bits)):
        total = 0.0
        for at in range(len(used)):
            total += weights[at] * min(max(values[bits[pair, np.uint64(used[at])]], lowest[at]), highest[at])
        found[pair] = total
    return found
