"""All cores for the kernels, which release the GIL. Plain threads, because OpenMP hangs after a fork."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")


def in_blocks(work: Callable[[slice], Result], length: int, block: int) -> list[Result]:
    """`work` on each block of `range(length)`, in order; on one empty block if there is nothing to do."""
    blocks = [slice(start, min(start + block, length)) for start in range(0, max(length, 1), block)]
    with ThreadPoolExecutor(int(os.environ.get("LINKSERVER_THREADS", 0)) or os.cpu_count()) as pool:
        return list(pool.map(work, blocks))


def side_by_side(*works: Callable[[], Result]) -> list[Result]:
    return in_blocks(lambda one: works[one.start](), len(works), 1)
