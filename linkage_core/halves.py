"""Features are kept as 16-bit floats, which NumPy converts one by one in software and Numba does not know."""

import numpy as np
from numba import njit

_VALUES = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)
_REBIAS = np.float32(2.0**-112)  # from a 32-bit float's exponent to a 16-bit one's


def halved(rows: np.ndarray) -> np.ndarray:
    """32-bit floats below 65,504, of shape (features, pairs), as 16-bit ones of shape (pairs, features)."""
    return _shortened((rows * _REBIAS).view(np.uint32)).view(np.float16)


def clipped_products(features: np.ndarray, lowest: np.ndarray, highest: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`features.clip(lowest, highest) @ weights`, for 16-bit features."""
    used = np.flatnonzero(weights)
    return _products(features.view(np.uint16), _VALUES, used, lowest[used], highest[used], weights[used])


@njit(cache=True, nogil=True)
def _shortened(bits: np.ndarray) -> np.ndarray:
    found = np.empty(bits.shape[::-1], np.uint16)
    for pair in range(len(found)):
        for feature in range(len(bits)):
            own = bits[feature, pair]
            found[pair, feature] = (own >> 16 & 0x8000) | ((own + 0xFFF + (own >> 13 & 1)) >> 13 & 0x7FFF)
    return found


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
