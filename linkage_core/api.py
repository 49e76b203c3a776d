"""Linking files from Python."""

from typing import Any

from linkage_core import pipeline
from linkage_core.files import FilePath, read_file, stream_file
from linkage_core.links import Link, links
from linkage_core.tables import read_table
from linkage_core.tables.labels import read_labels
from linkage_core.task import Settings, Task


def read_task(
    left: FilePath,
    right: FilePath | None,
    labels: FilePath | None,
    settings: Settings,
    artists: FilePath | None = None,
    glossary: FilePath | None = None,
    mapping: FilePath | None = None,
) -> Task:
    tables = read_file(left, read_table), None if right is None else read_file(right, read_table)
    labelled = {} if labels is None else read_file(labels, lambda data: read_labels(data, *tables))
    task = Task(*tables, labelled, settings=settings)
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


def link(
    left: FilePath,
    right: FilePath | None = None,
    *,
    labels: FilePath | None = None,
    artists: FilePath | None = None,
    glossary: FilePath | None = None,
    mapping: FilePath | None = None,
    **settings: Any,
) -> list[Link]:
    """Link two files, or deduplicate one. The files are those of `linkserver link`; `settings` go to `Settings`."""
    task = read_task(left, right, labels, Settings(**settings), artists, glossary, mapping)
    return list(links(task, pipeline.run(pipeline.stages(task))))
