"""What records are looked up and roughly compared by. Each function returns the arguments of `tfidf.vectors`."""

import numpy as np
from numba import njit

from linkage_core.text.interning import MULTIPLIER, extended
from linkage_core.text.terms import NUMBER, Terms, Vocabulary

AFFIX = 4  # letters; a misspelt word keeps its start or its end
AFFIX_IMPORTANCE = 0.45
PHRASE_IMPORTANCE = 0.5
_WORD, _PHRASE, _VALUE, _START, _END = range(5)


@njit(cache=True, nogil=True)
def word_keys(
    terms: Terms, vocabulary: Vocabulary, value: np.ndarray, importance: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Words and joined words; outside prose also their starts and ends, pairs of words, and whole values."""
    cell_terms, word, _, _, _, cell_joins, joins = terms
    word_letters, letters, shape, _, _ = vocabulary
    width, most = len(importance), 5 * len(word) + len(joins)
    record_keys = np.zeros(len(value) // width + 1, np.int64)
    hashes, weights = np.empty(most, np.uint64), np.empty(most, np.float32)
    count = 0
    for cell in range(len(value)):
        first, last, weight = cell_terms[cell], cell_terms[cell + 1], importance[cell % width]
        for join in range(cell_joins[cell], cell_joins[cell + 1]):
            hashes[count], weights[count] = _key(_WORD, joins[join, 2]), weight
            count += 1
        for term in range(first, last):
            own = word[term]
            hashes[count], weights[count] = _key(_WORD, own), weight
            count += 1
            if weight == 1 and term > first:
                hashes[count], weights[count] = extended(_key(_PHRASE, own), word[term - 1]), PHRASE_IMPORTANCE
                count += 1
            if weight == 1 and word_letters[own + 1] - word_letters[own] >= AFFIX and shape[own] != NUMBER:
                for kind, start in ((_START, word_letters[own] + 0), (_END, word_letters[own + 1] - AFFIX)):
                    hashes[count], weights[count] = _key(kind, 0), AFFIX_IMPORTANCE
                    for at in range(start, start + AFFIX):
                        hashes[count] = extended(hashes[count], letters[at])
                    count += 1
        if weight == 1 and last - first > 2:
            hashes[count], weights[count] = _key(_VALUE, value[cell]), PHRASE_IMPORTANCE
            count += 1
        record_keys[cell // width + 1] = count
    return record_keys, hashes[:count], weights[:count]


@njit(cache=True, nogil=True)
def title_trigrams(terms: Terms, vocabulary: Vocabulary, width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every three letters of the title, read without its spaces and punctuation."""
    cell_terms, word, word_letters, letters = terms.cell_terms, terms.word, vocabulary.word_letters, vocabulary.letters
    record_keys = np.zeros((len(cell_terms) - 1) // width + 1, np.int64)
    hashes = np.empty((word_letters[word + 1] - word_letters[word]).sum(), np.uint64)
    count = 0
    for record in range(len(record_keys) - 1):
        older = old = 0
        for term in range(cell_terms[record * width], cell_terms[record * width + 1]):
            for at in range(word_letters[word[term]], word_letters[word[term] + 1]):
                letter = int(np.int64(letters[at]))
                # Two kanji say as much as three letters.
                hashes[count] = extended(MULTIPLIER, letter << 42 | old << 21 | (older if letter < 0x3400 else 0))
                older, old, count = old, letter, count + 1
        record_keys[record + 1] = count
    return record_keys, hashes[:count], np.ones(count, np.float32)


@njit(cache=True, nogil=True, inline="always")
def _key(kind: int, number: int) -> np.uint64:
    return extended(MULTIPLIER, np.int64(number) << 3 | kind)
