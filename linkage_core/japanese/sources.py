"""What the dictionaries say: JMdict, JMnedict and KANJIDIC from jamdict-data, and our own short supplement."""

import csv
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from linkage_core.japanese.romaji import kana_readings

SUPPLEMENT = files(__package__) / "supplement.csv"

# How much doubt a reading adds to a match. A single kanji has many readings, and in names it has many more.
WORD, KANJI, OLD_KANA, KANJI_IN_NAMES = 0.0, 0.04, 0.03, 0.14
_LONGEST_KANJI_READING = 4  # kana; parents may call a child anything and write it with one kanji
_CONTINUATIVE = dict(zip("うくぐすつぬぶむる", "いきぎしちにびみり", strict=True))


class Gloss(NamedTuple):
    japanese: str
    english: str
    quality: float  # 1 for the first sense of a word as it is usually written
    sense: int = -1  # equal for the glosses of one sense in JMdict


def open_dictionaries() -> closing[sqlite3.Connection]:
    import jamdict_data

    return closing(sqlite3.connect(f"{Path(jamdict_data.JAMDICT_DB_PATH).as_uri()}?immutable=1", uri=True))


def readings(database: sqlite3.Connection) -> Iterator[tuple[str, str, float]]:
    """Each written form, a reading of it in kana or folded romaji, and that reading's cost."""
    for kana, reading, historical in kana_readings():
        yield kana, reading, OLD_KANA * historical
    for forms, reading, _ in _supplement():
        if reading:
            yield forms[0], reading, WORD
    for kanji, kana, single in (("Kanji", "Kana", KANJI), ("NEKanji", "NEKana", KANJI_IN_NAMES)):
        for written, reading in database.execute(f"SELECT k.text, r.text FROM {kanji} k JOIN {kana} r USING (idseq)"):
            if len(written) > 1 or len(reading) <= _LONGEST_KANJI_READING:
                yield written, reading, WORD if len(written) > 1 else single
    for written, reading in database.execute("SELECT literal, value FROM character c JOIN nanori ON cid = c.ID"):
        yield written, reading, KANJI_IN_NAMES
    for written, reading in database.execute(
        """SELECT literal, value FROM character c JOIN rm_group g ON cid = c.ID JOIN reading ON gid = g.ID
        WHERE r_type IN ('ja_on', 'ja_kun')"""
    ):
        for form in _forms(reading.strip("-")):
            yield written, form, KANJI


def _forms(reading: str) -> set[str]:
    """Titles leave a verb's ending unwritten, so that 渡 (わた.し, わた.る) is also watashi and watari."""
    root, _, ending = reading.partition(".")
    if ending:
        return {root, root + ending, root + ending[:-1], root + ending[:-1] + _CONTINUATIVE.get(ending[-1], "")}
    # Before a consonant, the last syllable of ロク or ハチ only doubles it: rokkei, hakkei.
    return {root, re.sub("(?<=.)[クツチキ]$", "", root)}


def glosses(database: sqlite3.Connection) -> Iterator[Gloss]:
    """Each written form with each of its translations, the most usual first."""
    for forms, _, english in _supplement():
        yield from (Gloss(form, gloss, 1.0) for form in forms for gloss in english.split(";"))
    for written, english, sense, place, usual in database.execute(
        """WITH form AS (
            SELECT idseq, text, 1 AS usual, ID IN (SELECT kid FROM KJP) AS common FROM Kanji
            UNION ALL
            SELECT idseq, text, idseq NOT IN (SELECT idseq FROM Kanji) OR idseq IN (
                SELECT idseq FROM Sense JOIN misc ON sid = ID WHERE misc.text LIKE '%kana alone%'
            ), ID IN (SELECT kid FROM KNP) FROM Kana
        ), first AS (SELECT idseq, min(ID) AS sense FROM Sense GROUP BY idseq)
        SELECT form.text, g.text, s.ID, s.ID - first.sense, usual
        FROM form JOIN first USING (idseq) JOIN Sense s USING (idseq) JOIN SenseGloss g ON g.sid = s.ID
        WHERE usual OR common ORDER BY usual DESC, common DESC, g.rowid"""
    ):
        yield Gloss(written, english, (1.0 if usual else 0.8) * max(0.7, 1 - 0.1 * place), sense)
    for written, english in database.execute(
        """SELECT literal, value FROM character c JOIN rm_group g ON cid = c.ID JOIN meaning ON gid = g.ID
        WHERE m_lang IN ('', 'en') OR m_lang IS NULL"""
    ):
        yield Gloss(written, english, 0.9)
    # Most names are glossed by their reading alone. Foreign names and those of several words say more.
    for written, english in database.execute(
        """SELECT coalesce(k.text, r.text), g.text FROM NEKana r LEFT JOIN NEKanji k USING (idseq)
        JOIN NETranslation t ON t.idseq = r.idseq JOIN NETransGloss g ON g.tid = t.ID
        WHERE k.text IS NULL AND r.text >= 'ァ' OR g.text LIKE '% %' AND t.ID NOT IN (
            SELECT tid FROM NETransType WHERE text IN ('person', 'station')
        )"""
    ):
        yield Gloss(written, english, 0.9)


def _supplement() -> list[tuple[list[str], str, str]]:
    rows = csv.DictReader(SUPPLEMENT.read_text("utf-8").splitlines())
    return [(row["japanese"].split(), row["reading"], row["english"]) for row in rows]
