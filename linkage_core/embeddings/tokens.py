"""The words of a text in any language, spelled as the vectors know them."""

import re
import unicodedata

from linkage_core.japanese.romaji import plain_letters
from linkage_core.japanese.spelling import is_japanese, modernise
from linkage_core.japanese.words import tokenise

# Python counts no mark as a letter, but the scripts of South and South-East Asia write their vowels with marks.
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0eff])+")


def fold_word(text: str) -> str:
    """Lower case, without accents, in current kanji."""
    if text.isascii():
        return text.lower().replace("^", "")
    return modernise(text).casefold() if is_japanese(text) else unicodedata.normalize("NFC", plain_letters(text))


def tokens(text: str) -> list[str]:
    """Sudachi cuts text with kanji or kana; any other is cut at spaces and punctuation."""
    if is_japanese(text):
        return [fold_word(part) for word in tokenise(modernise(text)) for part in word.split()]
    return _WORD.findall(fold_word(re.sub("['’]", " ", text)))
