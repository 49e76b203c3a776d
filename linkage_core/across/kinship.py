"""Which records of one table belong together: impressions of one design, sheets of one series."""

import numpy as np

from linkage_core.arrays import Arrays
from linkage_core.text.english import Part


def japanese_kinship(japanese: Arrays) -> Arrays:
    """Numbers that are equal for two records with the same title proper, or the same series."""
    says_something = japanese["is_placed"]
    in_title, in_series = says_something & (japanese["phrase"] > 0), says_something & (japanese["part"] == Part.SERIES)
    return {
        "japanese_twins": _same_contents(japanese, japanese["code"], in_title),
        "japanese_series": _same_contents(japanese, japanese["code"], in_series),
    }


def english_kinship(english: Arrays, artists: np.ndarray, years: np.ndarray) -> Arrays:
    """The same for the title proper, and for the artists and years."""
    return {
        "english_twins": _same_contents(english, english["word"], english["in_head"]),
        "english_batch": np.unique(np.column_stack([artists, years]), axis=0, return_inverse=True)[1].ravel(),
    }


def _same_contents(side: Arrays, values: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """Numbers by the counted values of each record's first cell that has any, in whatever order; 0 for none."""
    mixed = (values.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(29)
    sums = np.diff(np.cumsum(np.r_[np.uint64(0), mixed * mixed * counted])[side["bounds"]])[side["cells"]]
    first = sums[np.arange(len(sums)), (sums > 0).argmax(1)]
    return np.unique(np.r_[np.uint64(0), first], return_inverse=True)[1][1:]
