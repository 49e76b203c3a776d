"""One word from sound to writing and back, straight from the indexes of JMdict and JMnedict."""

import sqlite3
from collections.abc import Iterator
from functools import cache

from linkage_core.japanese.romaji import kana_readings, romanise
from linkage_core.japanese.spelling import fold_kana


def readings(database: sqlite3.Connection, written: str) -> list[str]:
    """In kana. A lone kanji has too many in names, so it is read only as a word."""
    tables = [("Kanji", "Kana"), ("NEKanji", "NEKana")][: len(written)]
    return [kana for own, other in tables for kana in _beside(database, own, other, written)]


def written_forms(database: sqlite3.Connection, kana: str) -> list[str]:
    """Words first, and then names of more than one character."""
    names = [name for name in _beside(database, "NEKana", "NEKanji", kana) if len(name) > 1]
    return _beside(database, "Kana", "Kanji", kana) + names


def kana_spellings(database: sqlite3.Connection, sound: str, start: str = "") -> Iterator[str]:
    """What folded romaji may stand for, among the dictionaries' words and their beginnings: tokaido is とうかいどう."""
    for unit in _units():
        kana = start + unit
        heard = romanise(fold_kana(kana))
        if sound.startswith(heard) and _begins_a_word(database, kana):
            if heard == sound:
                yield kana
            yield from kana_spellings(database, sound, kana)


@cache
def _units() -> list[str]:
    modern = [kana for kana, _, historical in kana_readings() if not historical]
    return [kana for kana in modern if len(kana) == 1 or kana[1] in "ゃゅょ"] + ["ぢ", "づ"]


def _beside(database: sqlite3.Connection, own: str, other: str, text: str) -> list[str]:
    query = f"SELECT other.text FROM {own} own JOIN {other} other USING (idseq) WHERE own.text = ?"
    return [found for (found,) in database.execute(query, [text])]


def _begins_a_word(database: sqlite3.Connection, kana: str) -> bool:
    return any(
        database.execute(f"SELECT 1 FROM {table} WHERE text >= ? AND text < ?", [kana, kana + "\uffff"]).fetchone()
        for table in ("Kana", "NEKana")
    )
