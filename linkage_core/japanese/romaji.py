"""Romanisation, folded so that Hepburn, Kunrei and the older systems spell a word alike."""

import re
import unicodedata

_ROWS = {
    "": "あいうえお", "k": "かきくけこ", "g": "がぎぐげご", "s": "さしすせそ", "z": "ざじずぜぞ", "t": "たちつてと",
    "d": "だ  でど", "n": "なにぬねの", "h": "はひふへほ", "b": "ばびぶべぼ", "p": "ぱぴぷぺぽ", "m": "まみむめも",
    "y": "や ゆ よ", "r": "らりるれろ",
}  # fmt: skip
SYLLABLES = {
    kana: consonant + vowel
    for consonant, row in _ROWS.items()
    for kana, vowel in zip(row, "aiueo", strict=True)
    if kana != " "
} | {"わ": "wa", "を": "o", "ん": "n", "っ": "", "ー": ""}
# A small kana takes the place of the vowel before it, which the mark ~ stands for.
_SMALL = {"ゃ": "~ya", "ゅ": "~yu", "ょ": "~yo", "ぁ": "~a", "ぃ": "~i", "ぅ": "~u", "ぇ": "~e", "ぉ": "~o"}
_LETTERS = str.maketrans(SYLLABLES | _SMALL)
_REPLACED_VOWEL = re.compile("[aiueo]?~")
_LONG = re.compile(r"(?<=o)[ou]+|(?<=([a-z]))\1+")
_SPELLINGS = {
    "shi": "si", "sh": "sy", "tchi": "ti", "chi": "ti", "tch": "ty", "ch": "ty", "tsu": "tu", "dzu": "zu", "du": "zu",
    "di": "zi", "ji": "zi", "j": "zy", "f": "h", "kwa": "ka", "gwa": "ga", "wo": "o", "ye": "e", "mb": "nb",
    "mp": "np", "mm": "nm",
}  # fmt: skip
_SPELLING = re.compile("|".join(_SPELLINGS) + "|(?<=o)h(?![aiueoy])")
_ROMAJI = re.compile(r"(?:[kgsztnhbpmr]y?[aiueo]|[dyw]?[aiueo]|n)+")
_MARKS = re.compile(r"[\u0300-\u036f^'’‘ʼ`´]")


def romanise(kana: str) -> str:
    """Folded romaji for text that `spelling.fold_kana` has folded. Other characters stay as they are."""
    return _LONG.sub("", _REPLACED_VOWEL.sub("", kana.translate(_LETTERS)))


def plain_letters(text: str) -> str:
    """Lower case without accents or apostrophes: Tōkaidō, Tôkaidô and T^okaid^o are all tokaido."""
    return _MARKS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def fold_romaji(letters: str) -> str:
    """Kunrei spelling without long vowels or doubled consonants: shimmachi is sinmati, and toukaidou is tokaido."""
    return _LONG.sub("", _SPELLING.sub(lambda found: _SPELLINGS.get(found[0], ""), letters))


def is_romaji(folded: str) -> bool:
    """Whether folded letters spell Japanese syllables."""
    return bool(_ROMAJI.fullmatch(folded))


def kana_readings() -> list[tuple[str, str, bool]]:
    """Each run of kana that is read as a unit, its reading, and whether only historical spelling reads it so."""
    modern = dict(SYLLABLES)
    historical = {
        "は": "wa",
        "ひ": "i",
        "ふ": "u",
        "へ": "e",
        "ほ": "o",
        "つ": "",
        "む": "n",
        "くわ": "ka",
        "ぐわ": "ga",
    }
    for kana, reading in SYLLABLES.items():
        modern |= {kana + small: romanise(kana + small) for small in _SMALL}
        consonant, vowel = reading[:-1], reading[-1:]
        for u in "うふ":
            if vowel and vowel in "aie":
                historical[kana + u] = consonant.replace("w", "") + {"a": "o", "i": "yu", "e": "yo"}[vowel]
        if vowel == "i" and consonant:
            glides = {"や": "ya", "ゆ": "yu", "よ": "yo", "やう": "yo", "ゃう": "yo"}
            historical |= {kana + glide: consonant + sound for glide, sound in glides.items()}
    historical |= {"くわう": "ko", "が": "ka"}
    return [(*unit, False) for unit in modern.items()] + [(*unit, True) for unit in historical.items()]
