"""Cutting cells into terms (the CRF paper's section 3.1): words, numbers, numerals, runs of kana and kanji."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from linkage_core.arrays import offsets
from linkage_core.japanese import numerals
from linkage_core.japanese.numerals import KANJI_NUMERALS
from linkage_core.text import characters as kinds
from linkage_core.text.characters import Characters, characters
from linkage_core.text.english import NUMBER_WORDS
from linkage_core.text.interning import MULTIPLIER, Interned, extended, intern, place

WORD, NUMBER, CODE = range(3)  # a code mixes digits and letters, or is too long to be a quantity
MAX_LETTERS = 40  # of one term
MAX_JOINED = 4
MAX_QUANTITY = 6  # digits before the point


class Vocabulary(NamedTuple):
    word_letters: np.ndarray  # (words + 1,) where each word's letters start
    letters: np.ndarray
    shape: np.ndarray  # (words,) WORD, NUMBER or CODE
    number: np.ndarray  # (words,) NaN for any but a NUMBER
    letter_set: np.ndarray  # (words,) a bit for each letter, which rules most pairs out before an edit distance


class Terms(NamedTuple):
    cell_terms: np.ndarray  # (cells + 1,) where each cell's terms start
    word: np.ndarray  # (terms,)
    start: np.ndarray  # (terms,) in the cell as it was written
    end: np.ndarray
    person: np.ndarray  # (terms,) in a list of people, which of them; 0 in any other cell
    cell_joins: np.ndarray  # (cells + 1,)
    joins: np.ndarray  # (joins, 3) the first term, the count and the word of terms that are also written as one


NO_WORDS = Vocabulary(*map(np.zeros, (1, 0, 0, 0, 0), (np.int32, np.uint32, np.uint8, np.float64, np.uint64)))


def cut(
    cells: Sequence[str], most: np.ndarray, people: np.ndarray, known: Vocabulary = NO_WORDS
) -> tuple[Terms, Vocabulary]:
    """`cells` go record by record. For each column: the `most` terms to keep, and whether it lists `people`.

    The vocabulary starts with the `known` one.
    """
    cell_text = offsets(np.fromiter(map(len, cells), np.int64, len(cells)) + 1)
    found = _cut(characters("\0".join(cells) + "\0"), cell_text, most, people)
    cell_terms, term_letters, letters, hashes, start, end, person = found
    words, old = intern(np.concatenate([_word_hashes(known), hashes])), len(known.shape)
    words = words._replace(numbers=words.numbers[old:])
    new = _vocabulary(words.first[old:] - old, term_letters, letters)
    _read_spelled_numbers(new)
    new = new._replace(word_letters=new.word_letters[1:] + known.word_letters[-1])
    vocabulary = Vocabulary(*map(np.concatenate, zip(known, new, strict=True)))
    return Terms(cell_terms, words.numbers, start, end, person, *_joins(cell_terms, words, vocabulary)), vocabulary


def _read_spelled_numbers(vocabulary: Vocabulary) -> None:
    """Fifteen, fifteenth, 十五 and 拾五 are all 15."""
    text, ends = vocabulary.letters.tobytes().decode("utf-32-le", "surrogatepass"), vocabulary.word_letters
    first, last = (vocabulary.letters[at].astype(np.int64) for at in (ends[:-1], ends[1:] - 1))
    outline = np.isin(first << 32 | last, [ord(word[0]) << 32 | ord(word[-1]) for word in NUMBER_WORDS])
    for word in np.flatnonzero(outline | np.isin(first, list(map(ord, KANJI_NUMERALS)))).tolist():
        spelled = text[ends[word] : ends[word + 1]]
        value = NUMBER_WORDS.get(spelled) if spelled.strip(KANJI_NUMERALS) else numerals.number(spelled)
        if value is not None:
            vocabulary.shape[word], vocabulary.number[word] = NUMBER, value


@njit(cache=True, nogil=True)
def _cut(characters: Characters, cell_text: np.ndarray, most: np.ndarray, people: np.ndarray) -> tuple[np.ndarray, ...]:
    text, row, kind, folded = characters
    cell_terms, term_letters = np.zeros(len(cell_text), np.int32), np.empty(len(text) + 1, np.int64)
    letters, hashes = np.empty(kinds.MAX_FOLDED * len(text), np.uint32), np.empty(len(text), np.uint64)
    start, end, person = np.empty(len(text), np.int32), np.empty(len(text), np.int32), np.empty(len(text), np.uint8)
    count = used = term_letters[0] = 0
    for cell in range(len(cell_text) - 1):
        column = cell % len(most)
        at, who, names = cell_text[cell], 0, 0
        while at < cell_text[cell + 1] - 1 and count - cell_terms[cell] < most[column]:
            opening = kind[row[text[at]]]
            if opening == kinds.REPEAT and count > cell_terms[cell]:
                letters[used], stop, length = letters[used - 1], at + 1, 1
            elif kinds.LETTER <= opening <= kinds.KATAKANA:
                stop, length = _read_term(text, row, kind, folded, at, letters, used)
            else:
                # The comma in "Kearns, M." divides no people, so one that follows a single name is passed over.
                if people[column] and names > (opening == kinds.COMMA) and opening >= kinds.COMMA:
                    who, names = who + 1, 0
                at += 1
                continue
            if (
                people[column]
                and length == 3
                and (letters[used], letters[used + 1], letters[used + 2]) == (97, 110, 100)
            ):
                who, names = who + 1, 0  # "and"
            elif length:
                hashes[count] = _hashed(MULTIPLIER, letters, used, used + length)
                start[count], end[count], person[count] = at - cell_text[cell], stop - cell_text[cell], who
                count, used, names = count + 1, used + length, names + 1
                term_letters[count] = used
            at = stop
        cell_terms[cell + 1] = count
    kept = hashes[:count], start[:count].copy(), end[:count].copy(), person[:count].copy()
    return (cell_terms, term_letters, letters) + kept  # noqa: RUF005 (Numba cannot unpack into a tuple)


@njit(cache=True, nogil=True, inline="always")
def _read_term(
    text: np.ndarray, row: np.ndarray, kind: np.ndarray, folded: np.ndarray, at: int, letters: np.ndarray, used: int
) -> tuple[int, int]:
    """Write the folded letters of the term that starts `at`. Returns where it ends, and how many they are."""
    script = kind[row[text[at]]]
    first, stop, length, point, previous = at, at, 0, -1, script
    while True:
        current = kind[row[text[at]]]
        if current != kinds.SILENT:
            if script == kinds.IDEOGRAPH:
                goes_on = at == first
            elif script >= kinds.NUMERAL:
                goes_on = current in (script, kinds.KANA_MARK)
            elif previous == kinds.DIGIT and current in (kinds.POINT, kinds.COMMA):
                digits = 0
                while digits < 4 and kind[row[text[at + 1 + digits]]] == kinds.DIGIT:
                    digits += 1
                goes_on = digits == 3 if current == kinds.COMMA else digits > 0
            else:
                goes_on = current in (kinds.LETTER, kinds.DIGIT)
            if not goes_on:
                break
            point = length if current == kinds.POINT else point if current == kinds.DIGIT else -1
            for piece in range(kinds.MAX_FOLDED):
                if folded[row[text[at]], piece] and length < MAX_LETTERS and current != kinds.COMMA:
                    letters[used + length] = folded[row[text[at]], piece]
                    length += 1
            previous, stop = current, at + 1
        at += 1
    while length > point >= 0 and (length == point + 1 or letters[used + length - 1] == 48):
        length -= 1  # 7.50 is 7.5, and a spreadsheet's 1998.0 is 1998
    return stop, length


@njit(cache=True, nogil=True, inline="always")
def _hashed(hashed: np.uint64, letters: np.ndarray, start: int, stop: int) -> np.uint64:
    for at in range(start, stop):
        hashed = extended(hashed, letters[at])
    return hashed


@njit(cache=True, nogil=True)
def _word_hashes(vocabulary: Vocabulary) -> np.ndarray:
    ends, hashes = vocabulary.word_letters, np.empty(len(vocabulary.shape), np.uint64)
    for word in range(len(hashes)):
        hashes[word] = _hashed(MULTIPLIER, vocabulary.letters, ends[word], ends[word + 1])
    return hashes


@njit(cache=True, nogil=True)
def _vocabulary(first: np.ndarray, term_letters: np.ndarray, all_letters: np.ndarray) -> Vocabulary:
    word_letters = np.zeros(len(first) + 1, np.int32)
    word_letters[1:] = np.cumsum(term_letters[first + 1] - term_letters[first])
    letters, shape = np.empty(word_letters[-1], np.uint32), np.full(len(first), WORD, np.uint8)
    number, letter_set = np.full(len(first), np.nan), np.zeros(len(first), np.uint64)
    for word, term in enumerate(first):
        length = word_letters[word + 1] - word_letters[word]
        value, digits, points, decimals = 0.0, 0, 0, 0
        for at in range(length):
            letter = letters[word_letters[word] + at] = all_letters[term_letters[term] + at]
            letter_set[word] |= np.uint64(1) << np.uint64(letter % (32 if 96 < letter < 128 else 64))
            if 48 <= letter <= 57:
                value, digits, decimals = 10 * value + letter - 48, digits + 1, decimals + points
            points += letter == 46
        if digits + points == length and points <= 1 and digits - decimals <= MAX_QUANTITY:
            shape[word], number[word] = NUMBER, value / 10.0**decimals
        elif digits:
            shape[word] = CODE
    return Vocabulary(word_letters, letters, shape, number, letter_set)


@njit(cache=True, nogil=True)
def _joins(cell_terms: np.ndarray, words: Interned, vocabulary: Vocabulary) -> tuple[np.ndarray, np.ndarray]:
    """Runs of terms that some other cell writes as one word: "bread maker", "DSC-W150", a hyphenated "sel-lie"."""
    word, _, distinct, table = words
    word_letters, letters, shape = vocabulary.word_letters, vocabulary.letters, vocabulary.shape
    cell_joins, joins = np.zeros(len(cell_terms), np.int32), np.empty(((MAX_JOINED - 1) * len(word), 3), np.int32)
    count = 0
    for cell in range(len(cell_terms) - 1):
        for term in range(cell_terms[cell], cell_terms[cell + 1]):
            hashed = distinct[word[term]]
            for last in range(term + 1, min(term + MAX_JOINED, cell_terms[cell + 1])):
                hashed = _hashed(hashed, letters, word_letters[word[last]], word_letters[word[last] + 1])
                joined = table[place(table, distinct, hashed)]
                # "1 2" is not 12.
                if joined >= 0 and (shape[joined] != NUMBER or word_letters[joined + 1] - word_letters[joined] > 4):
                    joins[count, 0], joins[count, 1], joins[count, 2] = term, last + 1 - term, joined
                    count += 1
        cell_joins[cell + 1] = count
    return cell_joins, joins[:count].copy()
