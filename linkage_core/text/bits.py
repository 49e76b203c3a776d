"""`int.bit_count` for kernels, where a set of letters is the bits of a number. Numba lacks it."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic


def _count_bits(_: object, bits: types.Integer) -> tuple[object, Callable[..., object]]:
    return types.int64(bits), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


count_bits: Any = intrinsic(_count_bits)
