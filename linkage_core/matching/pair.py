"""The alignment of two records by themselves."""

from collections.abc import Sequence

import numpy as np

from linkage_core.alignment.annotated import Record, as_table
from linkage_core.evidence import AlignedTerms, naming
from linkage_core.methods import method_for
from linkage_core.task import Artist, GlossaryEntry, Settings, Task


def align_records(
    left: Record,
    right: Record,
    settings: Settings = Settings(),  # noqa: B008
    authority: Sequence[Artist] = (),
    glossary: Sequence[GlossaryEntry] = (),
) -> list[AlignedTerms]:
    """In one language or two, in either order."""
    task = Task(as_table([left]), as_table([right]), settings=settings, authority=authority, glossary=glossary)
    method, only = method_for(task), np.zeros(1, np.int32)
    named = naming(task.left.columns, task.other.columns)
    return [named(*row) for _, *row in method.explain(method.analyse(), only, only).tolist()]
