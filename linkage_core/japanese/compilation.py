"""Turning the dictionaries' entries into the arrays that `dictionary` maps."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from linkage_core.arrays import Arrays, select
from linkage_core.japanese import sources
from linkage_core.japanese.associations import associated
from linkage_core.japanese.dictionary import (
    LONGEST_FORM,
    LONGEST_READING,
    form_keys,
    in_lexicon,
    meaning_key,
    word_keys,
)
from linkage_core.japanese.romaji import plain_letters, romanise
from linkage_core.japanese.spelling import fold_kana, fold_spelling
from linkage_core.text.english import NUMBER_WORDS
from linkage_core.text.stems import STOP_WORDS, stem

_REMARK = re.compile(r" *\([^)\n]*\)")
_ONE_KANA = re.compile("[ぁ-ヶー之]")
_LONGEST_GLOSS = 5  # words; a longer one is a description, whose words do not translate the form
_LONGEST_TRANSLATION = 40  # bytes
_USES_OF_AN_ENGLISH_WORD = 3  # a Japanese word such as "miya" also turns up in a gloss now and then


def compile_dictionary() -> Arrays:
    with sources.open_dictionaries() as database:
        return _readings(*zip(*sources.readings(database), strict=True)) | _glosses(
            *zip(*sources.glosses(database), strict=True)
        )


def _each(change: Callable[[str], str], texts: Sequence[str]) -> list[str]:
    """A million short texts take a fraction of the time as one long one."""
    return change("\n".join(texts)).split("\n")


def _forms(written: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each form's key, and whether it is short enough to be looked up."""
    folded = _each(fold_spelling, written)
    return form_keys(folded), np.fromiter(map(len, folded), int) <= LONGEST_FORM


def _best_rows(usable: np.ndarray, form: np.ndarray, value: np.ndarray, cost: np.ndarray) -> np.ndarray:
    """The cheapest usable row for each form and value, ordered by form."""
    rows = np.flatnonzero(usable)
    rows = rows[np.lexsort((cost[rows], value[rows], form[rows]))]
    return rows[np.r_[True, (form[rows[1:]] != form[rows[:-1]]) | (value[rows[1:]] != value[rows[:-1]])]]


def _readings(written: Sequence[str], kana: Sequence[str], costs: Sequence[float]) -> Arrays:
    form, usable = _forms(written)
    romaji = _each(lambda text: romanise(fold_kana(text)), kana)
    usable &= [len(reading) <= LONGEST_READING and bool(re.fullmatch("[a-z]*", reading)) for reading in romaji]
    # 之 is folded to the particle の, which must not inherit the kanji's other readings.
    usable &= [form != "之" for form in written]
    letters = np.array([reading.encode() for reading in romaji], f"S{LONGEST_READING}")
    cost = np.array(costs, np.float32)
    rows = _best_rows(usable, form, word_keys(romaji), cost)
    return {"reading_form": form[rows], "reading_letters": letters[rows], "reading_cost": cost[rows]}


def _glosses(
    written: Sequence[str], english: Sequence[str], qualities: Sequence[float], senses: Sequence[int]
) -> Arrays:
    form, usable = _forms(written)
    usable &= [not _ONE_KANA.fullmatch(form) for form in written]
    english = _each(lambda text: _REMARK.sub("", text), english)
    uses = Counter(map(stem, re.findall(r"(?<![\w'-])[a-z]+", "\n".join(set(english)))))
    lexicon = np.unique(word_keys(word for word, count in uses.items() if count >= _USES_OF_AN_ENGLISH_WORD))

    entry, meaning, length = _meanings(english, lexicon)
    kept = usable[entry] & (length <= _LONGEST_GLOSS)
    entry, meaning, length = entry[kept], meaning[kept], length[kept]
    quality, sense = np.array(qualities)[entry] * (1.12 - 0.12 * length), np.array(senses)[entry]
    plain = (sense >= 0) & (length == 1)
    synonyms = associated((sense[plain], meaning[plain]), (sense[plain], meaning[plain]), 2, 0.07, 9)
    synonyms = select(synonyms, synonyms["ours"] != synonyms["theirs"])
    telling = (sense >= 0) & (quality > 0.7)
    kanji = associated(_kanji_of(written, senses), (sense[telling], meaning[telling]), 3, 0.05, 10)

    glossed = np.r_[form[entry], form_keys(list(map(chr, kanji["ours"].tolist())))]
    meaning, quality = np.r_[meaning, kanji["theirs"]], np.r_[quality, np.minimum(0.55 + 1.2 * kanji["cosine"], 0.9)]
    rows = _best_rows(np.ones(len(glossed), bool), glossed, meaning, -quality)

    short = np.flatnonzero(usable & [0 < len(gloss.encode()) <= _LONGEST_TRANSLATION for gloss in english])
    translated, first = np.unique(form[short], return_index=True)
    return {
        "lexicon": lexicon,
        "gloss_form": glossed[rows],
        "gloss_meaning": meaning[rows],
        "gloss_quality": quality[rows].astype(np.float32),
        "synonym_form": synonyms["ours"],
        "synonym_meaning": synonyms["theirs"],
        "synonym_quality": np.minimum(0.55 + synonyms["cosine"], 0.85).astype(np.float32),
        "translation_form": translated,
        "translation_text": np.array([english[row].encode() for row in short[first]]),
    }


def _meanings(english: Sequence[str], lexicon: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each word of each gloss: the gloss's position, the word's meaning, and the gloss's length in words."""
    glosses = [
        [str(NUMBER_WORDS.get(word, word)) for word in re.findall("[a-z]+", gloss) if word not in STOP_WORDS]
        for gloss in _each(lambda text: plain_letters(text.replace("'s", "")), english)
    ]
    lengths = np.fromiter(map(len, glosses), int)
    # A title may write "water wheel" as one word.
    glosses = [[*gloss, "".join(gloss)] if len(gloss) == 2 and "".join(gloss).isalpha() else gloss for gloss in glosses]
    vocabulary = sorted({word for gloss in glosses for word in gloss})
    keys = dict(zip(vocabulary, word_keys(map(meaning_key, vocabulary, in_lexicon(vocabulary, lexicon))), strict=True))
    entry = np.repeat(np.arange(len(glosses)), list(map(len, glosses)))
    return entry, np.fromiter((keys[word] for gloss in glosses for word in gloss), np.uint32), lengths[entry]


def _kanji_of(written: Sequence[str], senses: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Each sense of a short word, beside the code of each kanji that writes the word."""
    codes = np.array(_each(fold_spelling, written), "U5").view(np.uint32).reshape(-1, 5)
    entry, place = np.nonzero((codes >= 0x3400) & (codes[:, -1:] == 0) & (np.array(senses)[:, None] >= 0))
    return np.array(senses)[entry], codes[entry, place]
