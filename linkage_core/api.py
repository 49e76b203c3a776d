"""Linking files from Python."""

from typing import Any

from linkage_core import pipeline
from linkage_core.files import FilePath, read_file
from linkage_core.links import Link, links
from linkage_core.tables import read_table
from linkage_core.tables.labels import read_labels
from linkage_core.task import Settings, Task


def read_task(left: FilePath, right: FilePath | None, labels: FilePath | None, settings: Settings) -> Task:
    tables = read_file(left, read_table), None if right is None else read_file(right, read_table)
    labelled = {} if labels is None else read_file(labels, lambda data: read_labels(data, *tables))
    return Task(*tables, labelled, settings=settings)


def link(
    left: FilePath, right: FilePath | None = None, *, labels: FilePath | None = None, **settings: Any
) -> list[Link]:
    """Link two files, or deduplicate one. `settings` are the fields of `Settings`."""
    task = read_task(left, right, labels, Settings(**settings))
    return list(links(task, pipeline.run(pipeline.stages(task))))
