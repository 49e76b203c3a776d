"""Which Japanese artist cells and which English ones name the same person, by reading the names or by a list."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from linkage_core.across.cells import cells
from linkage_core.across.vocabulary import Vocabulary
from linkage_core.arrays import Arrays, best_rows, select
from linkage_core.japanese.lattice import Lattice
from linkage_core.tables.table import Role, Table
from linkage_core.task import Artist
from linkage_core.text.names import Authority, Name, parse_names

OTHER_FAMILY = 0.9  # artists took their teacher's name: Ando Hiroshige is Utagawa Hiroshige
_CLEAR_READING = 0.5

# How two generations compare. A catalogue that gives none mostly means the first bearer.
SAME_GENERATION, ONE_UNSTATED, OTHER_GENERATION = 0.0, 0.6, 1.0

Likeness = tuple[int, int, float]  # a Japanese name, an English name, and how alike they are


def analyse_artists(japanese: Table, english: Table, authority: Sequence[Artist]) -> Arrays:
    """Each record's artists as one number, 0 for unknown, and by `key` the pairs of those numbers that are alike."""
    (our_cells, ours, our_owners), (their_cells, theirs, their_owners) = _names(japanese), _names(english)
    rows = [
        (our_cell << 32 | their_cell, likeness, _generations(ours[i], theirs[j]))
        for i, j, likeness in (*_read_alike(ours, theirs), *_written_alike(ours, theirs))
        for our_cell in our_owners[i]
        for their_cell in their_owners[j]
    ]
    rows += [
        (our_cell << 32 | their_cell, 1.0, SAME_GENERATION)
        for i, j in _listed_together(ours, theirs, Authority(authority))
        for our_cell in our_owners[i]
        for their_cell in their_owners[j]
    ]
    likeness, generation = np.array([row[1:] for row in rows], np.float32).reshape(-1, 2).T
    alike: Arrays = {
        "key": np.array([row[0] for row in rows], np.int64),
        "likeness": likeness,
        "generation": generation,
    }
    best = select(alike, best_rows(alike["key"], likeness - generation / 4))
    return best | {"japanese": our_cells, "english": their_cells}


def _names(table: Table) -> tuple[np.ndarray, list[Name], list[list[int]]]:
    """Each record's number, the distinct names, and for each name the numbers that include it."""
    artists = cells(table, Role.ARTIST)
    parsed = list(map(parse_names, artists.values))
    combinations, combination_of = np.unique(artists.positions, axis=0, return_inverse=True)
    numbers: dict[tuple[Name, ...], int] = {(): 0}
    number_of = [
        numbers.setdefault(tuple(name for cell in row for name in parsed[cell]), len(numbers))
        for row in combinations.tolist()
    ]
    owners = defaultdict(list)
    for names, number in numbers.items():
        for name in names:
            owners[name].append(number)
    return np.array(number_of, np.int32)[combination_of.ravel()], list(owners), list(owners.values())


def _generations(ours: Name, theirs: Name) -> float:
    if (ours.generation or 1) == (theirs.generation or 1):
        return SAME_GENERATION
    return OTHER_GENERATION if ours.generation and theirs.generation else ONE_UNSTATED


def _read_alike(ours: Sequence[Name], theirs: Sequence[Name]) -> Iterator[Likeness]:
    """A shared family name is not enough: the end of the Japanese name has to be read as a word of the other."""
    bearers = defaultdict(list)
    for at, name in enumerate(theirs):
        for word in name.words:
            bearers[word].append(at)
    words, texts = list(bearers), [name.key if name.is_japanese else "" for name in ours]
    lattice = Lattice(texts)
    hits = Vocabulary(words).find_sounds(lattice)
    hits = select(hits, (hits["quality"] > _CLEAR_READING) & (hits["length"] > 0))
    read: list[dict[str, list[tuple[int, int, float]]]] = [defaultdict(list) for _ in ours]
    for start, length, word, quality in zip(*(hits[name].tolist() for name in hits if name != "kind"), strict=True):
        at = int(lattice.text_of[start])
        read[at][words[word]].append((start - int(lattice.bounds[at]), length, quality))
    for at, (text, found) in enumerate(zip(texts, read, strict=True)):
        for word, spans in found.items():
            for start, length, quality in spans:
                ends_name = start + length == len(text)
                if not ends_name and (start or length < 2):
                    continue
                for bearer in bearers[word]:
                    others = [other for other in theirs[bearer].words if other != word]
                    before = any(s < start and s + n >= start - 1 for o in others for s, n, _ in found.get(o, ()))
                    if ends_name and (before or (length > 1 and not (start and others)) or len(text) == 1):
                        yield at, bearer, min(1.0, quality + 0.2 + 0.2 * before)
                    elif length > 1 and (ends_name or not others):
                        yield at, bearer, min(1.0, quality + 0.2) * OTHER_FAMILY


def _written_alike(ours: Sequence[Name], theirs: Sequence[Name]) -> Iterator[Likeness]:
    bearers = defaultdict(list)
    for at, name in enumerate(theirs):
        bearers[name.key].append(at)
    return ((at, bearer, 1.0) for at, name in enumerate(ours) for bearer in bearers.get(name.key, ()))


def _listed_together(ours: Sequence[Name], theirs: Sequence[Name], authority: Authority) -> Iterator[tuple[int, int]]:
    bearers = defaultdict(list)
    for at, name in enumerate(theirs):
        for entry in authority.entries(name):
            bearers[entry].append(at)
    return (
        (at, other) for at, name in enumerate(ours) for entry in authority.entries(name) for other in bearers[entry]
    )


def compare_artists(artists: Arrays, japanese: np.ndarray, english: np.ndarray) -> Arrays:
    """For pairs of records: whether both name an artist, how alike the names are, and how the generations differ."""
    ours, theirs = artists["japanese"][japanese].astype(np.int64), artists["english"][english]
    keys = ours << 32 | theirs
    at = np.searchsorted(artists["key"], keys)
    is_alike = np.r_[artists["key"], -1][at] == keys
    found = {name: np.r_[artists[name], 0][at] * is_alike for name in ("likeness", "generation")}
    return found | {"known": (ours > 0) & (theirs > 0)}
