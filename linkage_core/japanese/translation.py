"""A word-for-word dictionary translation."""

import jaconv

from linkage_core.japanese.dictionary import LONGEST_FORM, dictionary, find, form_keys
from linkage_core.japanese.spelling import fold_spelling, modernise
from linkage_core.japanese.words import words

_LONGEST_COMPOUND = 4  # words


def translate(text: str) -> list[str]:
    """The first gloss of each longest run of words that the dictionaries know, or else the word's Hepburn reading."""
    modern = modernise(text)
    remaining = words(modern)
    translated = []
    while remaining:
        word, taken = remaining[0], 1
        if word.has_content:
            compounds = [modern[word.start : last.end] for last in remaining[1:_LONGEST_COMPOUND]]
            forms = [form for form in (word.lemma, *compounds) if len(form) <= LONGEST_FORM]
            known, rows = find("translation", form_keys([fold_spelling(form) for form in forms]))
            if len(known):
                translated.append(dictionary()["translation_text"][rows[-1]].decode())
                taken += int(known[-1])
            else:
                translated.append(word.lemma if word.lemma.isascii() else _hepburn(word.reading))
        remaining = remaining[taken:]
    return translated


def _hepburn(katakana: str) -> str:
    return jaconv.kana2alphabet(jaconv.kata2hira(katakana)).replace("ou", "o").replace("uu", "u").replace("-", "")
