"""What a random sample says of the links that nobody has checked."""

from bisect import bisect_left
from typing import NamedTuple

TAIL = 0.025  # on each side of a 95% interval


class Interval(NamedTuple):
    """How many of every 100 are right, rounded outwards."""

    low: int
    high: int


def precision_of_rest(size: int, sampled: int, wrong_in_sample: int, checked: int, wrong: int) -> Interval:
    """`checked` and `wrong` count the sample too. Some links must be left unchecked.

    The sample bounds the wrong links among all `size`, exactly, by the hypergeometric distribution. Taking away those
    that were found bounds the rest, however the links checked outside the sample were chosen.
    """
    from scipy.stats import hypergeom

    counts = range(size + 1)
    fewest = bisect_left(counts, True, key=lambda all_: hypergeom.sf(wrong_in_sample - 1, size, all_, sampled) > TAIL)
    beyond = bisect_left(counts, True, key=lambda all_: hypergeom.cdf(wrong_in_sample, size, all_, sampled) <= TAIL)
    if wrong >= beyond:  # the sample was one of the unlucky few, and says nothing
        return Interval(0, 100)
    rest = size - checked
    least_right, most_right = (rest - min(max(all_ - wrong, 0), rest) for all_ in (beyond - 1, fewest))
    return Interval(100 * least_right // rest, -(-100 * most_right // rest))
