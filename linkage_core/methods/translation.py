"""The embedding paper's baseline: translate, then compare within one language. No outside service is asked."""

from collections import Counter

import numpy as np
from scipy.sparse import csr_array

from linkage_core.arrays import offsets
from linkage_core.embeddings.fields import values_of
from linkage_core.embeddings.glossing import Translator
from linkage_core.embeddings.tokens import tokens
from linkage_core.errors import InputError, gettext_noop
from linkage_core.evidence import Reason
from linkage_core.methods.field_weights import FieldWeights
from linkage_core.tables.table import Role, Table
from linkage_core.text.placeholders import says_nothing
from linkage_core.text.stems import STOP_WORDS, stem


class Translation(FieldWeights):
    text_reason = Reason.MEANING

    def texts(self, role: Role) -> tuple[list[str], list[str]]:
        name = self.task.settings.translation_column
        if role is not Role.TITLE or not name:
            return super().texts(role)
        if name not in (*self.task.left.columns, *self.task.other.columns):
            raise InputError(gettext_noop("Neither side has a column called “%(name)s”."), name=name)
        return _supplied(self.task.left, name), _supplied(self.task.other, name)

    def vectors(self, left: list[str], right: list[str]) -> csr_array:
        """tf-idf over the stems of the translations."""
        texts = left + right
        if self.task.crosses_languages:
            texts = list(map(Translator(self.task.glossary), texts))
        vocabulary: dict[str, int] = {}
        counts = [
            Counter(vocabulary.setdefault(stem(word), len(vocabulary)) for word in words if word not in STOP_WORDS)
            for words in map(tokens, texts)
        ]
        words = np.array([word for own in counts for word in own], np.int32)
        bounds = offsets(map(len, counts))
        idf = np.log((1 + len(texts)) / (1 + np.bincount(words))) + 1
        weights = (1 + np.log([count for own in counts for count in own.values()])) * idf[words]
        owner = np.repeat(np.arange(len(texts)), np.diff(bounds))
        weights /= np.sqrt(np.bincount(owner, weights**2))[owner]
        return csr_array((weights, words, bounds), (len(texts), len(vocabulary) + 1))


def _supplied(table: Table, name: str) -> list[str]:
    """The titles, each replaced by its translation where the table has one."""
    titles = values_of(table, Role.TITLE)
    if name not in table.columns:
        return titles
    column = table.columns.index(name)
    return [title if says_nothing(row[column]) else row[column] for title, row in zip(titles, table.rows, strict=True)]
