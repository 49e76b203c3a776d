"""Section 4.2.3: the artist factor, equation 3 for dates, and equation 2, which combines the fields.

Every argument is an array with one value a pair, or broadcasts to that. NaN stands for a missing value.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from linkage_core.arrays import Arrays, offsets
from linkage_core.task import Artist, Settings
from linkage_core.text.dates import parse_date
from linkage_core.text.names import Authority, parse_names

_JAPANESE, _LATIN = 1, 2


def record_similarity(
    title: np.ndarray, series: np.ndarray, date: np.ndarray, artist: np.ndarray, settings: Settings
) -> np.ndarray:
    """Equation 2. A missing series or date leaves its weight to the others; a missing title does not."""
    total, weights = settings.alpha * np.where(np.isnan(title), 0, title), np.float32(settings.alpha)
    for similarity, weight in (series, settings.beta), (date, settings.gamma):
        if (known := ~np.isnan(similarity)).any():
            total = total + weight * np.where(known, similarity, 0)
            weights = weights + np.float32(weight) * known
    return total / weights * (artist != 0)


def midpoints(dates: Sequence[str]) -> np.ndarray:
    return np.array([years.midpoint if (years := parse_date(date)) else np.nan for date in dates], np.float32)


def date_similarity(left: np.ndarray, right: np.ndarray, d_max: float) -> np.ndarray:
    """Equation 3, between the midpoints of two ranges of years."""
    return np.maximum(0, 1 - np.abs(left - right) / d_max)


def identify_artists(cells: Sequence[str], artists: Sequence[Artist]) -> Arrays:
    """Who each cell names, as the rows of a sparse matrix, and the `scripts` in which their names are known.

    A person is an entry of the authority list, or else a name with its generation.
    """
    authority = Authority(artists)
    unlisted: dict[tuple[str, int], int] = {}
    people, scripts = [], []
    for cell in cells:
        own, script = set(), 0
        for name in parse_names(cell):
            if entries := authority.entries(name):
                own |= entries
                script |= _JAPANESE | _LATIN
            else:
                own.add(len(artists) + unlisted.setdefault((name.key, name.generation or 1), len(unlisted)))
                script |= _JAPANESE if name.is_japanese else _LATIN
        people.append(sorted(own))
        scripts.append(script)
    return {
        "people": np.array([person for own in people for person in own], np.int64),
        "cell_people": offsets(map(len, people)),
        "scripts": np.array(scripts, np.uint8),
    }


def people_matrix(artists: Arrays) -> csr_array:
    """Shape (cells, people), from what `identify_artists` returned."""
    people, bounds = artists["people"], artists["cell_people"]
    shape = len(bounds) - 1, int(people.max(initial=0)) + 1
    return csr_array((np.ones(len(people), np.float32), people, bounds), shape)


def artist_similarity(shared: np.ndarray, left_scripts: np.ndarray, right_scripts: np.ndarray) -> np.ndarray:
    """1 for two cells that share a person, else 0; missing where the names are in two scripts and not both listed."""
    # A listed Japanese name can be translated, as in the paper; an unlisted one says nothing against anybody.
    untranslated = (left_scripts == _JAPANESE) != (right_scripts == _JAPANESE)
    comparable = (left_scripts & right_scripts != 0) & ~untranslated
    return np.where(shared > 0, np.float32(1), np.where(comparable, np.float32(0), np.float32(np.nan)))
