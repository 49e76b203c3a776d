"""The English records as terms, which the CRF labels."""

from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from linkage_core.across.cells import Cells, rarity
from linkage_core.across.series import recurring_heads
from linkage_core.across.vocabulary import Vocabulary
from linkage_core.arrays import Arrays, offsets
from linkage_core.japanese.spelling import fold_spelling, is_japanese
from linkage_core.japanese.words import words
from linkage_core.text.english import Part, Term, terms

_SHORTEST_SERIES = 3  # terms


def analyse_english(cells: Cells) -> tuple[Arrays, Vocabulary]:
    """Each cell's terms, end to end, with each word's weight, which is its rarity."""
    parsed = list(map(_terms, cells.values, cells.is_series))
    flat = [term for found in parsed for term in found]
    spelt = sorted({term.word for term in flat})
    place = {word: at for at, word in enumerate(spelt)}
    vocabulary = Vocabulary(spelt)
    word = np.array([place[term.word] for term in flat], np.int32)
    start, end, part, phrase = (np.fromiter(map(itemgetter(at), flat), np.uint8, len(flat)) for at in range(1, 5))
    bounds = offsets(map(len, parsed))
    cell = np.repeat(np.arange(len(parsed)), np.diff(bounds))
    for at, length in _series_heads(parsed):
        part[bounds[at] : bounds[at] + length] = Part.SERIES
    # A title that is all in brackets was supplied by the cataloguer, and is no less the title.
    has_title = np.bincount(cell, part == Part.TITLE, len(parsed)) > 0
    part[(part == Part.BRACKET) & ~has_title[cell]] = Part.TITLE

    is_number = vocabulary.is_number
    heads = np.full(len(parsed), 255, np.uint8)
    names_something = (part == Part.TITLE) & ~is_number[word] & ~np.isin(word, [place.get(w, -1) for w in _COUNTERS])
    np.minimum.at(heads, cell[names_something], phrase[names_something])

    meaning = np.unique(vocabulary.meanings, return_inverse=True)[1]
    titles = np.bincount(np.unique(cell << 32 | meaning[word]) & 0xFFFFFFFF, minlength=len(spelt))[meaning]
    return {
        "cells": cells.positions,
        "bounds": bounds,
        "word": word,
        "start": start,
        "end": end,
        "part": part,
        "in_head": names_something & (phrase == heads[cell]),
        "words": np.array(spelt, "U32"),
        "word_weight": rarity(titles, len(parsed)),
        "word_is_name": vocabulary.is_name,
        "word_is_number": is_number,
    }, vocabulary


_COUNTERS = ("station", "number", "plate", "vol", "volume", "act", "chapter")


def _terms(text: str, is_series: bool) -> list[Term]:
    part = Part.SERIES if is_series else Part.TITLE
    found = terms(text, part)
    if not is_japanese(text):
        return found
    quoted = [
        Term(fold_spelling(written), word.start, word.end, max(part, Part.BRACKET), 255)
        for word in words(text)
        if word.has_content and is_japanese(written := text[word.start : word.end])
    ]
    return found + quoted


def _series_heads(parsed: Sequence[Sequence[Term]]) -> list[tuple[int, int]]:
    """The titles that start with their series, each with the series' length in terms."""
    split = []
    named = set()
    for found in parsed:
        spelt = tuple(term.word for term in found if term.part == Part.TITLE)
        length = sum(term.phrase == found[0].phrase and term.part == Part.TITLE for term in found)
        split.append((spelt[:length], spelt[length:]))
        named.add(tuple(term.word for term in found if term.part == Part.SERIES))
    series = recurring_heads(split) | named
    return [
        (at, len(head))
        for at, (head, rest) in enumerate(split)
        if rest and len(head) >= _SHORTEST_SERIES and head in series
    ]
