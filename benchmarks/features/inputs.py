"""The files that a user would bring, all in proportion to a number of records."""

import csv
import gzip
import io
import json
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from xml.sax.saxutils import escape
from zipfile import ZipFile

from PIL import Image

from benchmarks.generated import COLUMNS, ENGLISH_PER_JAPANESE, generate
from benchmarks.measuring import rows, true_pairs
from linkage_core import link
from tests.linkage_core.tables.test_formats import LIDO, oai, ods, xls, xlsx, xml

LABELS = 200
RECORDS_PER_EXAMPLE = 100  # for each picture, and each annotated alignment
RECORDS_PER_SENTENCE = 10

Rows = Sequence[Sequence[str]]  # the header first


def as_csv(table: Iterable[Sequence[object]]) -> str:
    csv.writer(written := io.StringIO()).writerows(table)
    return written.getvalue()


def as_lines(values: Iterable[object]) -> str:
    return "".join(f"{json.dumps(value)}\n" for value in values)


def dicts(table: Rows) -> list[dict[str, str]]:
    return [dict(zip(table[0], row, strict=True)) for row in table[1:]]


def _lido(id_: str, title: str, artist: str, *_: str) -> str:
    return LIDO.replace("0033", id_).replace("Kanbara", escape(title)).replace("Hiroshige", escape(artist))


def _dublin_core(_: str, title: str, artist: str, date: str, __: str) -> str:
    return f"<dc><title>{escape(title)}</title><creator>{escape(artist)}</creator><date>{date}</date></dc>"


FORMATS: dict[str, Callable[[Rows], str | bytes]] = {
    "CSV": as_csv,
    "XLSX": xlsx,
    "XLS": lambda table: xls(table[: 2**16]),
    "ODS": ods,
    "JSON": lambda table: json.dumps(dicts(table)),
    "JSON Lines": lambda table: as_lines(dicts(table)),
    "XML": lambda table: xml(dicts(table)),
    "OAI-PMH": lambda table: oai(*(_dublin_core(*row) for row in table[1:])),
    "LIDO": lambda table: f"<lidoWrap>{''.join(_lido(*row) for row in table[1:])}</lidoWrap>",
    "citations": lambda table: "".join(f"{row[2]} ({row[3] or 1900}). {row[1]}.\n" for row in table[1:]),
}


class Inputs:
    """`inputs[name]` is a file's path. It is written when it is first asked for."""

    def __init__(self, data: Path, size: int, folder: Path) -> None:
        self.support, self.size, self.folder = data / "support", size, folder
        generate(data, "across", size // ENGLISH_PER_JAPANESE, folder)
        generate(data, "duplicates", size, folder)  # truth.csv is of these
        self.records = [["id", *COLUMNS], *([*row.values()] for row in rows(folder / "records.csv"))]
        self.truth = sorted(true_pairs(folder))

    def __getitem__(self, name: str) -> Path:
        if not (path := self.folder / name).exists():
            kind, _, variant = name.partition(" ")
            made = FORMATS[name](self.records) if name in FORMATS else getattr(self, f"_{kind}")(*variant.split())
            path.write_bytes(made.encode() if isinstance(made, str) else made)
        return path

    def _newer(self) -> str:
        """One title in a hundred has changed."""
        table = enumerate(self.records)
        return as_csv([id_, title + " revised" * (at % 100 == 1), *rest] for at, (id_, title, *rest) in table)

    def _tenth(self, part: str) -> str:
        """The first records, or the true pairs among them."""
        ids = {id_ for id_, *_ in self.records[: self.size // 10]}
        truth = [("left_id", "right_id"), *filter(ids.issuperset, self.truth)]
        return as_csv(truth if part == "truth" else self.records[: self.size // 10])

    def _labels(self) -> str:
        true = [(*pair, 1) for pair in self.truth[: LABELS // 2]]
        false = [(one[0], other[1], 0) for one, other in zip(true, reversed(self.truth), strict=False)]
        return as_csv([("left_id", "right_id", "label"), *true, *false])

    def _decisions(self, colleague: str) -> str:
        """Each colleague has accepted every true pair."""
        said = {"format": 1, "verdict": "accept", "decided_by": colleague, "decided_at": "2020-01-01T00:00:00+00:00"}
        return as_lines(said | {"left_id": left, "right_id": right} for left, right in self.truth)

    def _alignments(self) -> str:
        matches = (found for found in link(self["ja.csv"], self["en.csv"], top=1) if found.match)
        return as_lines(
            {"left": one.left, "right": one.right, "terms": [[terms[:3], terms[3:6]] for terms in one.evidence]}
            for one in islice(matches, self.size // RECORDS_PER_EXAMPLE)
        )

    def _pictures(self) -> bytes:
        Image.effect_mandelbrot((800, 600), (-2, -1, 1, 1), 50).save(picture := io.BytesIO(), "JPEG")
        with ZipFile(written := io.BytesIO(), "w") as archive:
            for id_, *_ in self.records[1::RECORDS_PER_EXAMPLE]:
                archive.writestr(f"{id_}.jpg", picture.getvalue())
        return written.getvalue()

    def _corpus(self, language: str) -> str:
        with gzip.open(self.support / f"kyoto.{language}.txt.gz", "rt", encoding="utf-8") as corpus:
            return "".join(islice(corpus, self.size // RECORDS_PER_SENTENCE))

    def _glossary(self) -> str:
        terms = (row.values() for row in rows(self.support / "kyoto_lexicon.csv") if len(row["en"]) < 50)
        return as_csv([("ja", "en"), *islice(terms, self.size)])

    def _artists(self) -> str:
        return as_csv([("name", "aliases"), *((f"{row[2]} {row[0]}", row[2]) for row in self.records[1::10])])
