"""Staff's glossary: pairs of terms that say the same, and pairs that must never be taken to."""

from collections.abc import Sequence

import numpy as np

from linkage_core.across.vocabulary import LEARNED, Vocabulary, listed
from linkage_core.arrays import Arrays, concatenate, join, select
from linkage_core.japanese.dictionary import form_keys
from linkage_core.japanese.lattice import Lattice
from linkage_core.japanese.spelling import fold_spelling
from linkage_core.task import GlossaryEntry
from linkage_core.text.english import terms


class Glossary:
    """The entries as Japanese forms beside the words of a vocabulary. An entry counts for each of its English words."""

    def __init__(self, entries: Sequence[GlossaryEntry], vocabulary: Vocabulary) -> None:
        parsed = [(at, term.word) for at, entry in enumerate(entries) for term in terms(entry.english)]
        term, self.words = join(vocabulary.meanings_of([word for _, word in parsed]), vocabulary.meanings)
        entry = np.array([at for at, _ in parsed], np.int64)
        # The longer an entry, the less any one of its words stands for the whole.
        self.quality = np.maximum(1.08 - 0.04 * np.bincount(entry), 0.6).clip(max=1)[entry[term]]
        self.forms = form_keys([fold_spelling(entry.japanese).strip() for entry in entries])[entry[term]]
        self.correct = np.array([entry.correct for entry in entries], bool)[entry[term]]

    def apply(self, lattice: Lattice, hits: Arrays) -> Arrays:
        """The hits that no entry forbids, and those that the entries add."""
        if not len(self.words):
            return hits
        added, forbidden = (
            listed(lattice.forms, self.forms[chosen], self.words[chosen], LEARNED, self.quality[chosen])
            for chosen in (self.correct, ~self.correct)
        )
        return concatenate([select(hits, ~np.isin(_identity(hits), _identity(forbidden))), added])


def _identity(hits: Arrays) -> np.ndarray:
    return (hits["start"].astype(np.int64) << 8 | hits["length"]) << 32 | hits["word"]
