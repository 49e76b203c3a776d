"""From a linkage to linkage_core's Task. Anything new that a run depends on goes into `knowledge` and `task_from`."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import linkage_core
from linkage_core.errors import InputError, gettext_noop
from linkage_core.task import Artist, GlossaryEntry, Settings, Task
from linkserver.blobs.storage import open_arrays
from linkserver.datasets.stored_tables import stored_table
from linkserver.decisions.selectors import Labels, labels
from linkserver.embeddings.models import Mapping
from linkserver.jobs import outputs
from linkserver.linking.models import Linkage, Run
from linkserver.vocabulary.selectors import authority_list, glossary

NO_LABELS = Labels(pairs=[], no_partner=[], related=[], unseen=[], right_no_partner=[])


def knowledge(linkage: Linkage) -> dict[str, Any]:
    """What staff have supplied, as it stands now, in JSON values. A mapping never changes, so its id will do."""
    return {
        "authority": authority_list(),
        "glossary": glossary() if linkage.left.language != linkage.other.language else [],
        "crf": linkage.model.crf if linkage.model else None,
        "mapping": linkage.mapping_id,
    }


def snapshot(run: Run) -> None:
    """Write into the run what may change while it is under way."""
    linkage = run.linkage
    run.settings = linkage.settings
    run.version = linkage.version
    run.knowledge = knowledge(linkage)
    run.labels = labels(linkage.left, linkage.other)
    columns = [(dataset.columns, dataset.roles, dataset.language) for dataset in (linkage.left, linkage.other)]
    inputs = [_algorithms(), outputs.FORMAT, run.settings, run.knowledge, columns]
    run.fingerprint = hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()


def digests(linkage: Linkage) -> np.ndarray:
    """Of the left records, and then of the right ones."""
    return np.concatenate([stored_table(dataset).digests for dataset in (linkage.left, linkage.right) if dataset])


def task_of(run: Run) -> Task:
    assert run.labels is not None and run.settings is not None, "the run has not started"
    return task_from(run.linkage, run.settings, run.knowledge or {}, run.labels)


def task_from(linkage: Linkage, settings: dict[str, Any], known: dict[str, Any], decided: Labels = NO_LABELS) -> Task:
    mapping = Mapping.objects.filter(pk=known.get("mapping") or 0).first()
    if known.get("mapping") and mapping is None:
        raise InputError(gettext_noop("Something that this job needs has been deleted since it was started."))
    return Task(
        stored_table(linkage.left).table,
        stored_table(linkage.right).table if linkage.right else None,
        labels={(left, right): label for left, right, label in decided["pairs"]},
        no_partner=frozenset(decided["no_partner"]),
        settings=Settings(**settings, crf=known.get("crf")),
        authority=[Artist(*entry) for entry in known.get("authority", [])],
        glossary=[GlossaryEntry(*entry) for entry in known.get("glossary", [])],
        embeddings=open_arrays(mapping.blob) if mapping else None,
    )


@cache
def _algorithms() -> str:
    """A digest of linkage_core, since features stored before an upgrade may mean something else after it."""
    files = sorted(path for path in Path(linkage_core.__file__).parent.rglob("*.*") if "__pycache__" not in path.parts)
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
