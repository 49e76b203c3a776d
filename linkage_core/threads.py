"""All cores for the kernels, which release the GIL. Plain threads, because OpenMP hangs after a fork."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")


def in_blocks(work: Callable[[slice], Result], length: int, block: int) -> list[Result]:
    """`work` on each block of `range(length)`, in order; on one empty block if there is nothing to do."""
    return list(block_by_block(work, length, block))


def block_by_block(work: Callable[[slice], Result], length: int, block: int) -> Iterator[Result]:
    """The same, for results that are too large to keep side by side with what is made of them."""
    blocks = [slice(start, min(start + block, length)) for start in range(0, max(length, 1), block)]
    if len(blocks) == 1:
        yield work(blocks[0])
        return
    with ThreadPoolExecutor(int(os.environ.get("LINKSERVER_THREADS") or 0) or os.cpu_count()) as pool:
        yield from pool.map(work, blocks)


def side_by_side(*works: Callable[[], Result]) -> list[Result]:
    return in_blocks(lambda one: works[one.start](), len(works), 1)


def same_on_any_cores() -> AbstractContextManager[object]:
    """BLAS splits a sum among its threads, so their number changes the last digit, and with it the order of ties."""
    return _libraries().limit(limits=1, user_api="blas")


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
