"""A score's evidence in a few bytes: it is most of what a run stores.

Each number is written as the UTF-8 character with that code, which is a variable-length integer coded at C's speed.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from linkage_core.evidence import AlignedTerms, naming

WIDTH = len(AlignedTerms._fields)


def pack(evidence: np.ndarray, pairs: int) -> list[bytes]:
    """Each pair's share of the rows that the `explain` stage gave."""
    bounds = np.searchsorted(evidence[:, 0], np.arange(pairs + 1))
    numbers = evidence[:, 1:].astype("<u4")
    text = numbers.tobytes().decode("utf-32-le", "surrogatepass")
    ends = (bounds * WIDTH).tolist()
    return [text[start:end].encode("utf-8", "surrogatepass") for start, end in pairwise(ends)]


def unpack(packed: bytes, left_columns: Sequence[str], right_columns: Sequence[str]) -> list[AlignedTerms]:
    numbers = map(ord, packed.decode("utf-8", "surrogatepass"))
    return list(map(naming(left_columns, right_columns), *[numbers] * WIDTH))
