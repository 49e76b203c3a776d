"""Which uploaded picture a cell means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from django.db.models import QuerySet

from linkage_core.tables.addresses import PICTURE_EXTENSION, SAMPLE_ROWS, picture_file, web_address
from linkserver.datasets.models import Dataset, Picture, Record
from linkserver.datasets.searching import search


class Name(NamedTuple):
    """Without what differs between computers: case, width, composed kana and the kind of slash."""

    folders: tuple[str, ...]  # the innermost first
    stem: str
    extension: str

    def is_elsewhere(self, other: "Name") -> bool:
        return bool(self.folders and other.folders) and self.folders[0] != other.folders[0]


def name_in(path: str) -> Name:
    *folders, file = re.split(r"[/\\¥]", unicodedata.normalize("NFKC", path).casefold())
    stem = re.sub(f"{PICTURE_EXTENSION}$", "", file)
    return Name(tuple(reversed(folders)), stem.strip(), file[len(stem) :])


def shown_pictures(dataset: Dataset) -> QuerySet[Picture]:
    return dataset.pictures.filter(version__lte=dataset.pictures_version)


class Album:
    def __init__(self, pictures: QuerySet[Picture], cells: Iterable[str] = ()) -> None:
        """A picture that one of the `cells` names with its folder is not shown for a namesake in another folder."""
        self._claimed = {(name.folders[:1], name.stem) for name in map(name_in, filter(None, map(picture_file, cells)))}
        self.paths: dict[int, str] = {}
        self._by_stem: dict[str, list[tuple[Name, int, int]]] = defaultdict(list)
        for key, path, version in pictures.order_by("path").values_list("pk", "path", "version"):
            self.paths[key], name = path, name_in(path)
            self._by_stem[name.stem].append((name, version, key))

    def find(self, path: str) -> int | None:
        """Folders and the extension only tell namesakes apart. Between two folders that fit alike it does not guess."""
        wanted = name_in(path)
        ranked = [
            ((sum(takewhile(bool, map(eq, name.folders, wanted.folders))), version), name, key)
            for name, version, key in self._by_stem.get(wanted.stem, ())
            if not (name.is_elsewhere(wanted) and (name.folders[:1], name.stem) in self._claimed)
        ]
        best = max((rank for rank, *_ in ranked), default=None)
        fitting = [(name, key) for rank, name, key in ranked if rank == best]
        fitting = [(name, key) for name, key in fitting if name.extension == wanted.extension] or fitting
        return fitting[0][1] if len({name.folders for name, _ in fitting}) == 1 else None

    def pairs(self, cells: Iterable[str]) -> Iterator[tuple[str, int | None]]:
        """The file that each cell names, if any, with its picture."""
        for cell in cells:
            if not web_address(cell) and (path := picture_file(cell)):
                yield path, self.find(path)


def picture_called(dataset: Dataset, path: str) -> QuerySet[Picture]:
    wanted = name_in(path)
    namesakes = shown_pictures(dataset).filter(stem=wanted.stem)
    album = Album(namesakes)
    if (key := album.find(path)) and (name := name_in(album.paths[key])).is_elsewhere(wanted):
        claimants = search(dataset, dataset.records.current(), f"{name.folders[0]} {name.stem}")
        key = Album(namesakes, _picture_cells(dataset, claimants)).find(path)
    return namesakes.filter(pk=key or 0)


def _picture_cells(dataset: Dataset, records: QuerySet[Record]) -> list[str]:
    if not dataset.picture_column:
        return []
    at = dataset.columns.index(dataset.picture_column)
    return [row[at] for row in records.values_list("cells", flat=True).iterator()]


class Coverage(NamedTuple):
    pictures: int
    found: int  # records that have one of them
    missing: list[str]  # files that records name in vain
    unused: list[str]


def coverage(dataset: Dataset) -> Coverage:
    pictures = shown_pictures(dataset)
    cells = _picture_cells(dataset, dataset.records.current().order_by("source_id")) if pictures.exists() else []
    album = Album(pictures, cells)
    pairs = list(album.pairs(cells))
    used, missing = {key for _, key in pairs}, [path for path, key in pairs if key is None]
    unused = [path for key, path in album.paths.items() if key not in used]
    return Coverage(len(album.paths), len(pairs) - len(missing), missing, unused)


def column_naming_pictures(dataset: Dataset) -> str | None:
    """The dataset's own, unless it names none of them and another does: files are often named after an id."""
    album = Album(shown_pictures(dataset))
    rows = list(dataset.records.current().values_list("cells", flat=True)[: 5 * SAMPLE_ROWS])
    found = {
        column: len({key for _, key in album.pairs({row[at] for row in rows})} - {None})
        for at, column in enumerate(dataset.columns)
    }
    best = max(found, key=found.__getitem__)
    return best if found[best] and not found.get(dataset.picture_column or "") else dataset.picture_column
