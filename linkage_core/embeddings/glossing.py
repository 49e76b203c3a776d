"""Japanese titles in rough English, from the user's glossary and then from the dictionary."""

from collections.abc import Sequence

from linkage_core.japanese.spelling import fold_kana, fold_spelling, is_japanese, modernise
from linkage_core.japanese.translation import translate
from linkage_core.japanese.words import words
from linkage_core.task import GlossaryEntry

LONGEST_TERM = 12  # words


class Translator:
    def __init__(self, glossary: Sequence[GlossaryEntry]) -> None:
        self.glossary = {fold_spelling(entry.japanese): entry.english for entry in sorted(glossary) if entry.correct}

    def __call__(self, text: str) -> str:
        if not is_japanese(text):
            return text
        if not self.glossary:
            return " ".join(translate(text))
        text = modernise(text)
        folded = fold_kana(text)
        # A term starts and ends where words do, so that 京都 is not found in 東京都.
        bounds = [0, *(word.end for word in words(text))]
        parts, done = [], 0
        for at, start in enumerate(bounds):
            ends = [end for end in bounds[at + 1 : at + 1 + LONGEST_TERM] if folded[start:end] in self.glossary]
            if start >= done and ends:
                parts += [*translate(text[done:start]), self.glossary[folded[start : ends[-1]]]]
                done = ends[-1]
        return " ".join(parts + translate(text[done:]))
