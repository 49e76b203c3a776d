"""What makes a large dataset quick to search and to sort. A job builds it, and until then readers do without."""

import json
import unicodedata
from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache

import numpy as np
from django.db import transaction
from django.db.models import F, Q, TextField
from django.db.models.functions import Cast, Now
from django.utils.translation import gettext_lazy as _

from linkage_core.arrays import Arrays
from linkage_core.tables.table import Role
from linkserver.database import analyse, to_json
from linkserver.datasets.models import Dataset, Index, Record
from linkserver.datasets.sieve import signatures
from linkserver.jobs.kinds import JobKind, Stage, register
from linkserver.jobs.models import Job, Status
from linkserver.jobs.outputs import stage_output
from linkserver.jobs.pruning import pruner
from linkserver.jobs.services import start_job

WORTH_INDEXING = 5000  # records
TRIED_AGAIN_AFTER = timedelta(hours=1)
# Ties go by id.
ORDERS: dict[str, tuple[Role, ...]] = {
    Role.ID: (),
    Role.ARTIST: (Role.ARTIST, Role.SERIES, Role.TITLE),
    Role.SERIES: (Role.SERIES, Role.ARTIST, Role.TITLE),
}


@register
class BuildIndex(JobKind):
    """Its output is the index, and goes with the job once no `Index` points at it."""

    name = "index"
    title = _("Speeding up searches")
    kept_for = timedelta(0)

    def stages(self) -> list[Stage]:
        return [Stage("build", self._build)]

    def clean_up(self) -> None:
        if self.job.status != Status.SUCCEEDED:
            super().clean_up()

    def _build(self, _: int) -> Arrays | None:
        dataset = Dataset.objects.filter(index__job=self.job).first()
        rows = _rows(dataset) if dataset else []
        if not (dataset and rows):  # it has been deleted or updated meanwhile
            return None
        analyse(Record)  # or PostgreSQL, thinking the dataset empty, would read all of it to find a few keys
        orders = _orders(dataset, rows)
        self.report(0.5)
        return orders | signatures(to_json(source_id) + cells for _key, source_id, cells in rows)


@transaction.atomic
def index_datasets(**only: int) -> None:
    """Start on each large dataset that has no index of its present records."""
    failed = Q(index__job__status__in=[Status.FAILED, Status.CANCELLED])
    lacking = Q(index=None) | Q(index__version__lt=F("version"))
    lacking |= failed & Q(index__job__ended_at__lt=Now() - TRIED_AGAIN_AFTER)
    large = Dataset.objects.filter(lacking, record_count__gte=WORTH_INDEXING, **only)
    for dataset in large.select_for_update(no_key=True, skip_locked=True, of=["self"]):
        job = start_job(None, BuildIndex, dataset.name)
        Index.objects.update_or_create(dataset=dataset, defaults={"version": dataset.version, "job": job})


pruner(index_datasets)  # for those from before there were indexes, and after a failure


def index_job(dataset: Dataset) -> Job | None:
    """The one that has indexed its present records, if any has."""
    if dataset.record_count < WORTH_INDEXING:
        return None
    return Job.objects.filter(index__dataset=dataset, index__version=dataset.version, status=Status.SUCCEEDED).first()


@lru_cache(maxsize=8)
def stored_index(job: Job) -> Arrays:
    return stage_output(job, "build")


def sorted_keys(dataset: Dataset, order: str) -> np.ndarray:
    """Of all its records, retired ones too, in one of the ORDERS."""
    job = index_job(dataset)
    return (stored_index(job) if job else _sorted_here(dataset, dataset.version))[order]


@lru_cache(maxsize=8)
def _sorted_here(dataset: Dataset, version: int) -> Arrays:
    return _orders(dataset, _rows(dataset))


def _rows(dataset: Dataset) -> list[tuple[int, str, str]]:
    return list(dataset.records.order_by("source_id").values_list("pk", "source_id", Cast("cells", TextField())))


def _orders(dataset: Dataset, rows: Sequence[tuple[int, str, str]]) -> Arrays:
    places = {role: dataset.roles.index(role) for role in ORDERS[Role.ARTIST] if role in dataset.roles}
    columns: dict[Role, list[str]] = {role: [] for role in places}
    for *_ids, text in rows:
        cells = json.loads(text)
        for role, at in places.items():
            columns[role].append(cells[at] if at < len(cells) else "")
    ranks = {role: _ranks(column) for role, column in columns.items()}
    keys, by_id = np.array([key for key, *_rest in rows], np.int64), np.arange(len(rows))
    return {
        name: keys[np.lexsort([by_id, *(ranks[role] for role in reversed(roles) if role in ranks)])]
        for name, roles in ORDERS.items()
    }


def _ranks(cells: list[str]) -> np.ndarray:
    """Alphabetical, with blanks last."""
    texts = [unicodedata.normalize("NFKC", cell).strip().casefold() for cell in cells]
    rank = {text: at for at, text in enumerate(sorted(set(texts)))} | {"": len(texts)}
    return np.array([rank[text] for text in texts])
