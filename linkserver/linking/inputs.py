"""From a linkage to linkage_core's Task. Anything new that a run depends on goes into all three functions."""

import hashlib
import json
from functools import cache
from pathlib import Path

import linkage_core
from linkage_core.task import Settings, Task
from linkserver.datasets.selectors import stored_table
from linkserver.decisions.selectors import labels
from linkserver.linking.models import Linkage, Run


def snapshot(run: Run) -> None:
    """Write into the run what may change while it is under way."""
    linkage = run.linkage
    run.settings = linkage.settings
    run.labels = labels(linkage.left, linkage.other)
    run.fingerprint = _fingerprint(linkage)


def task_of(run: Run) -> Task:
    linkage = run.linkage
    assert run.labels is not None and run.settings is not None, "the run has not started"
    return Task(
        stored_table(linkage.left).table,
        stored_table(linkage.right).table if linkage.right else None,
        labels={(left, right): label for left, right, label in run.labels["pairs"]},
        no_partner=frozenset(run.labels["no_partner"]),
        settings=Settings(**run.settings),
    )


def _fingerprint(linkage: Linkage) -> str:
    inputs = [_algorithms(), linkage.settings, str(linkage.left.imported_at), str(linkage.other.imported_at)]
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()


@cache
def _algorithms() -> str:
    """A digest of linkage_core, since features stored before an upgrade may mean something else after it."""
    files = sorted(path for path in Path(linkage_core.__file__).parent.rglob("*.*") if "__pycache__" not in path.parts)
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
