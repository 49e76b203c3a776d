"""A shortlist of Japanese records for an English one: those that can be read as, or that mean, its rarer words.

A lattice's hits depend on the English words at hand, so what is kept is the lattice's readings and meanings.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from linkage_core.across.analysis import English
from linkage_core.across.cells import rarity, titles
from linkage_core.across.glossary import Glossary
from linkage_core.across.japanese_side import modern_texts
from linkage_core.across.retrieval import SERIES_WEIGHT
from linkage_core.across.vocabulary import Vocabulary
from linkage_core.arrays import best_rows, expand, join
from linkage_core.japanese.dictionary import dictionary, find
from linkage_core.japanese.lattice import Lattice
from linkage_core.japanese.numerals import numbers
from linkage_core.tables.table import Table
from linkage_core.task import GlossaryEntry
from linkage_core.text.english import Part, terms

_PLAIN = 0.8  # the quality from which a hit counts towards its word's frequency


class MeaningIndex:
    def __init__(self, table: Table, glossary: Sequence[GlossaryEntry]) -> None:
        self.cells = titles(table)
        self.lattice = lattice = Lattice(modern_texts(self.cells))
        lattice.readings, lattice.katakana = cache(lattice.readings), cache(lattice.katakana)  # type: ignore[method-assign]

        self.glossary = glossary
        parsed = [(at, term.word) for at, entry in enumerate(glossary) for term in terms(entry.english)]
        self.entry = np.array([at for at, _ in parsed], np.int64)
        self.entry_meaning = Vocabulary.meanings_of([word for _, word in parsed])
        known = Vocabulary(sorted({word for _, word in parsed}))
        listed = Glossary([entry for entry in glossary if entry.correct], known)

        cell_of = lattice.text_of[lattice.forms.start]
        span, gloss = find("gloss", lattice.forms.form)
        listed_span, term = join(lattice.forms.form, listed.forms)
        written = [(at, word) for at, text in enumerate(lattice.texts) for word in _written_words(text)]
        sources = [
            (cell_of[span], dictionary()["gloss_meaning"][gloss], dictionary()["gloss_quality"][gloss]),
            (cell_of[listed_span], known.meanings[listed.words[term]], listed.quality[term]),
            (
                np.array([at for at, _ in written], np.int64),
                Vocabulary.meanings_of([word for _, word in written]),
                np.ones(len(written)),
            ),
        ]
        cell, meaning, quality = map(np.concatenate, zip(*sources, strict=True))
        rows = best_rows(meaning.astype(np.int64) << 31 | cell, quality)
        self.cell, self.meaning, self.quality = cell[rows], meaning[rows], quality[rows]

    def entries_for(self, record: Table) -> list[GlossaryEntry]:
        """The part of the glossary that bears on a record."""
        words = [term.word for text in titles(record).values for term in terms(text)]
        entries = np.unique(self.entry[np.isin(self.entry_meaning, Vocabulary.meanings_of(words))])
        return [self.glossary[at] for at in entries.tolist()]

    def look_up(self, english: English) -> tuple[np.ndarray, np.ndarray]:
        """How much of one record each of the table's explains; and each of its words' rarity in the table."""
        meanings, heard = english.vocabulary.meanings, english.vocabulary.find_sounds(self.lattice)
        word, row = expand(np.searchsorted(self.meaning, meanings), np.searchsorted(self.meaning, meanings, "right"))
        word, cell = np.r_[word, heard["word"]], np.r_[self.cell[row], self.lattice.text_of[heard["start"]]]
        quality = np.r_[self.quality[row], heard["quality"]]
        in_title = np.isin(np.arange(len(meanings)), english.terms["word"][english.terms["part"] != Part.SERIES])
        scores, rarities = np.zeros(len(self.cells.positions)), np.zeros(len(meanings), np.float32)
        for at in range(len(meanings)):
            best = np.zeros(len(self.cells.values))
            np.maximum.at(best, cell[word == at], quality[word == at])
            rarities[at] = rarity(np.maximum((best >= _PLAIN).sum(), 1), len(best))
            scores += best[self.cells.positions].max(1) ** 2 * rarities[at] * (1 if in_title[at] else SERIES_WEIGHT)
        return scores, rarities


def _written_words(text: str) -> list[str]:
    return [str(value) for *_, value in numbers(text)] + [term.word for term in terms(text) if term.word.isascii()]
