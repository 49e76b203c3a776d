"""Linking from Python."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, NamedTuple

from linkage_core import pipeline
from linkage_core.evidence import AlignedTerms
from linkage_core.files import FilePath, read_file, stream_file
from linkage_core.garbage import without_collecting
from linkage_core.links import links
from linkage_core.tables import ReadOptions, Table, read_table, table_of
from linkage_core.tables.formats.objects import grid_of_objects
from linkage_core.tables.labels import labels_of, read_labels
from linkage_core.task import Settings, Task

Source = Any  # a path, a list of dicts, a DataFrame or a Table


class LinkedRecords(NamedTuple):
    """A line of `linkserver link`'s output, with its evidence and both records' values by column."""

    left_id: str
    right_id: str
    rank: int
    probability: float
    match: bool
    ask: int | None
    evidence: list[AlignedTerms]
    left: dict[str, str]
    right: dict[str, str]

    def aligned(self) -> list[tuple[str, str, str]]:
        """The evidence in words: a piece of the left record, a piece of the right one, and why they go together."""
        return [
            (self.left[a][a_start:a_end], self.right[b][b_start:b_end], reason)
            for a, a_start, a_end, b, b_start, b_end, reason in self.evidence
        ]


def read(source: Source, **options: Any) -> Table:
    """Records as `link` would read them, in their own order. `options` go to `ReadOptions`."""
    chosen = ReadOptions(**options)
    if isinstance(source, str | PathLike):
        return read_file(source, lambda data: read_table(data, chosen))
    return table_of(source, chosen)


def link(
    left: Source,
    right: Source | None = None,
    *,
    labels: Source | None = None,
    artists: FilePath | None = None,
    glossary: FilePath | None = None,
    mapping: FilePath | None = None,
    **settings: Any,
) -> list[LinkedRecords]:
    """Link two collections, or deduplicate one. Each is a path, a list of dicts, a DataFrame, or what `read` gave.

    The other files are those of `linkserver link`, and `settings` go to `Settings`.
    """
    task = read_task(left, right, labels, Settings(**settings), artists, glossary, mapping)
    found = links(task, pipeline.run(pipeline.stages(task)))
    with without_collecting():
        ours = _records(task.left)
        theirs = ours if task.deduplicates else _records(task.other)
        return [LinkedRecords(*pair, ours[pair.left_id], theirs[pair.right_id]) for pair in found]


def read_task(
    left: Source,
    right: Source | None,
    labels: Source | None,
    settings: Settings,
    artists: FilePath | None = None,
    glossary: FilePath | None = None,
    mapping: FilePath | None = None,
) -> Task:
    tables = _table(left), None if right is None else _table(right)
    task = Task(*tables, {} if labels is None else _labels(labels, *tables), settings=settings)
    # Imported here, since most runs have none of these files.
    if artists is not None:
        from linkage_core.tables.authority import read_authority

        task.authority = read_file(artists, read_authority)
    if glossary is not None:
        from linkage_core.tables.translations import read_glossary

        task.glossary = read_file(glossary, read_glossary)
    if mapping is not None:
        from linkage_core.embeddings.mapping import read_embeddings

        task.embeddings = stream_file(mapping, read_embeddings).to_arrays()
    return task


def ranking_stages(task: Task) -> list[pipeline.Stage]:
    """The stages that a list of links needs when nobody will look at its evidence."""
    return [stage for stage in pipeline.stages(task) if stage.name != "explain"]


def _records(table: Table) -> dict[str, dict[str, str]]:
    return {id_: dict(zip(table.columns, row, strict=True)) for id_, row in zip(table.ids, table.rows, strict=True)}


def _table(source: Source) -> Table:
    return source if isinstance(source, Table) else read(source)


def _labels(source: Source, left: Table, right: Table | None) -> dict[tuple[str, str], bool]:
    if isinstance(source, str | PathLike):
        return read_file(source, lambda data: read_labels(data, left, right))
    if isinstance(source, Mapping):
        source = [{"left_id": a, "right_id": b, "label": label} for (a, b), label in source.items()]
    grid = grid_of_objects(source)
    return labels_of(grid, left, right) if grid.rows else {}
