"""Which Japanese artist cells and which English ones name the same person, by reading the names or by a list."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from linkage_core.across.cells import cells, rarity
from linkage_core.across.vocabulary import Vocabulary
from linkage_core.arrays import Arrays, best_rows, concatenate, select
from linkage_core.japanese.lattice import Lattice
from linkage_core.tables.table import Role, Table
from linkage_core.text.names import Authority, Name, parse_with_successions

OTHER_FAMILY = 0.9  # artists took their teacher's name: Ando Hiroshige is Utagawa Hiroshige
_CLEAR_READING = 0.55
_PRICE_OF_SECOND_BEST = 2

# How two generations compare. A catalogue that gives none mostly means the first bearer.
SAME_GENERATION, ONE_UNSTATED, OTHER_GENERATION = 0.0, 0.6, 1.0

Names = tuple[np.ndarray, list[Name], list[list[int]]]
Likeness = tuple[int, int, float]  # a Japanese name, an English name, and how alike they are
Readings = dict[str, list[tuple[int, int, float]]]  # by English word: the start, end and quality of spans of a name


def analyse_artists(japanese: Names, english: Names, authority: Authority) -> Arrays:
    """Each record's artists as one number, 0 for unknown, and by `key` the pairs of those numbers that are alike."""
    (our_cells, ours, our_owners), (their_cells, theirs, their_owners) = japanese, english
    rows = [
        (our_cell << 32 | their_cell, likeness, _generations(ours[i], theirs[j]))
        for i, j, likeness in (*_read_alike(ours, theirs), *_written_alike(ours, theirs))
        for our_cell in our_owners[i]
        for their_cell in their_owners[j]
    ]
    rows += [
        (our_cell << 32 | their_cell, 1.0, SAME_GENERATION)
        for i, j in _listed_together(ours, theirs, authority)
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
    return best | {
        "japanese": our_cells,
        "english": their_cells,
        "rarity": rarity(np.bincount(their_cells)[their_cells], len(their_cells)),
    }


def names_in(table: Table) -> Names:
    """Each record's number, the distinct names, and for each name the numbers that include it."""
    artists = cells(table, Role.ARTIST)
    parsed = parse_with_successions(artists.values)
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
    """Kanji have many readings, so only a name's best reading counts in full: Hiroshige for 広重, and not Koshu."""
    bearers = defaultdict(list)
    for at, name in enumerate(theirs):
        for word in name.words:
            bearers[word].append(at)
    words, texts = list(bearers), [name.key if name.is_japanese else "" for name in ours]
    lattice = Lattice(texts)
    hits = _vocabulary(tuple(words)).find_sounds(lattice)
    hits = select(hits, hits["quality"] > _CLEAR_READING)
    name_of = lattice.text_of[hits["start"]]
    starts = hits["start"] - lattice.bounds[name_of]
    read: list[Readings] = [defaultdict(list) for _ in ours]
    columns = name_of, hits["word"], starts, starts + hits["length"], hits["quality"]
    for at, word, start, end, quality in zip(*(column.tolist() for column in columns), strict=True):
        read[at][words[word]].append((start, end, quality))
    for at, (text, readings) in enumerate(zip(texts, read, strict=True)):
        found = [
            (
                word,
                bearer,
                *_likeness(len(text), span, [other for other in theirs[bearer].words if other != word], readings),
            )
            for word, spans in readings.items()
            for span in spans
            if span[1] == len(text) or not span[0]
            for bearer in bearers[word]
        ]
        support: dict[str, float] = defaultdict(float)
        for word, _, _, merit in found:
            support[word] = max(support[word], merit)
        best = max(support.values(), default=0)
        for word, bearer, likeness, _ in found:
            if (likeness := likeness - _PRICE_OF_SECOND_BEST * (best - support[word])) > _CLEAR_READING:
                yield at, bearer, likeness


@lru_cache(maxsize=4)  # one English table may be asked about one record after another
def _vocabulary(words: tuple[str, ...]) -> Vocabulary:
    return Vocabulary(words)


def _likeness(
    length: int, span: tuple[int, int, float], other_words: Sequence[str], readings: Readings
) -> tuple[float, float]:
    """How alike two names are when a span is read as one word, and how well that reading is supported.

    A shared family name is not enough: the span has to end the Japanese name, unless the other name is that one word.
    """
    start, end, quality = span
    ends_name, is_long = end == length, end - start > 1 or length == 1
    before = [s for word in other_words for s, e, _ in readings.get(word, ()) if e == start and (not s or e - s > 1)]
    sure = min(1.0, quality + 0.15)
    if ends_name and before and length > 2:
        return min(1.0, sure + 0.15), quality + 0.3
    if ends_name and is_long:
        return sure * (OTHER_FAMILY if start and other_words else 1), quality
    return (sure * OTHER_FAMILY, quality - 0.1) if is_long and not other_words else (0, 0)


def _written_alike(ours: Sequence[Name], theirs: Sequence[Name]) -> Iterator[Likeness]:
    """Names in one script, as in a bilingual catalogue. One may be a single word of the other."""
    whole, part = defaultdict(list), defaultdict(list)
    for at, name in enumerate(theirs):
        whole[name.key].append(at)
        for word in name.words:
            part[word].append(at)
    for at, name in enumerate(ours):
        yield from ((at, bearer, 1.0) for bearer in whole[name.key])
        partly = part[name.key] + [bearer for word in name.words for bearer in whole[word]]
        yield from ((at, bearer, OTHER_FAMILY) for bearer in partly)


def _listed_together(ours: Sequence[Name], theirs: Sequence[Name], authority: Authority) -> Iterator[tuple[int, int]]:
    bearers = defaultdict(list)
    for at, name in enumerate(theirs):
        for entry in authority.entries(name):
            bearers[entry].append(at)
    return (
        (at, other) for at, name in enumerate(ours) for entry in authority.entries(name) for other in bearers[entry]
    )


def with_accepted(artists: Arrays, japanese: np.ndarray, english: np.ndarray) -> tuple[Arrays, np.ndarray]:
    """The alike artists with those of accepted pairs added, and the keys added. One link may be a misattribution."""
    compared = compare_artists(artists, japanese, english)
    keys, links = np.unique(compared["key"][compared["known"] & (compared["likeness"] == 0)], return_counts=True)
    likeness = np.minimum(0.4 + 0.25 * links, OTHER_FAMILY).astype(np.float32)
    added = {"key": keys, "likeness": likeness, "generation": np.zeros_like(likeness)}
    alike = concatenate([added, artists])
    return select(alike, np.argsort(alike["key"])), keys


def compare_artists(artists: Arrays, japanese: np.ndarray, english: np.ndarray) -> Arrays:
    """For pairs of records: whether both name an artist, how alike the names are, and how the generations differ."""
    ours, theirs = artists["japanese"][japanese].astype(np.int64), artists["english"][english]
    keys = ours << 32 | theirs
    at = np.searchsorted(artists["key"], keys)
    is_alike = np.r_[artists["key"], -1][at] == keys
    found = {name: np.r_[artists[name], 0][at] * is_alike for name in ("likeness", "generation")}
    return found | {"key": keys, "known": (ours > 0) & (theirs > 0)}
