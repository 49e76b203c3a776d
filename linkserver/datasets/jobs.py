from django.db.models.functions import Now
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from linkage_core.errors import gettext_noop
from linkage_core.tables import ReadOptions, read
from linkage_core.tables.addresses import guess_addresses
from linkserver.blobs import storage
from linkserver.blobs.models import Blob
from linkserver.database import copy_rows, to_json
from linkserver.datasets.models import Dataset, Record
from linkserver.jobs.kinds import JobKind, Stage, register
from linkserver.jobs.models import Status


@register
class Import(JobKind):
    """Reads an upload into a dataset, in one transaction."""

    name = "import"
    title = _("Import")
    stage_titles = {"read": _("Reading the file")}

    def stages(self) -> list[Stage]:
        return [Stage("read", self._read, writes=True)]

    def _read(self, _: int) -> None:
        data = storage.read(Blob.objects.get(pk=self.job.arguments["upload"]))
        table, layout = read(data, ReadOptions(**self.job.arguments["options"]))
        self.report(0.5)
        key = Dataset.objects.get(job=self.job).pk
        rows = ((key, source_id, to_json(cells)) for source_id, cells in zip(table.ids, table.rows, strict=True))
        copy_rows(Record._meta.db_table, {"dataset_id": "bigint", "source_id": "text", "cells": "text"}, rows)
        self.report(0.9)
        Dataset.objects.filter(pk=key).update(
            columns=table.columns,
            roles=table.roles,
            language=table.language,
            layout=layout._asdict(),
            record_count=len(table),
            imported_at=Now(),
            **guess_addresses(table.columns, table.rows)._asdict(),
        )
        if layout.sheet:
            self.log(gettext_noop("The records were read from “%(sheet)s”."), sheet=layout.sheet)
        self.log(gettext_noop("Records read: %(count)s."), count=len(table))

    def clean_up(self) -> None:
        Blob.objects.filter(pk=self.job.arguments["upload"]).delete()
        if self.job.status != Status.SUCCEEDED:
            # Locked first, so that a linkage being started on it is either deleted too or refused.
            for dataset in Dataset.objects.select_for_update().filter(job=self.job, imported_at=None):
                dataset.delete()

    def url(self) -> str | None:
        if self.job.status != Status.SUCCEEDED:
            return reverse("admin:datasets_dataset_add")
        dataset = Dataset.objects.filter(job=self.job).first()
        return dataset.get_absolute_url() if dataset else None
