from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models.functions import Now
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from linkage_core.errors import gettext_noop
from linkage_core.garbage import without_collecting
from linkage_core.tables import ReadOptions, read
from linkage_core.tables.addresses import guess_addresses
from linkserver.blobs import storage
from linkserver.blobs.models import Blob
from linkserver.database import copy_rows, to_json
from linkserver.datasets.indexing import index_datasets
from linkserver.datasets.models import Dataset, Record, Upload
from linkserver.datasets.pictures import jobs  # noqa: F401 - registers its kind of job
from linkserver.datasets.previews import whole_preview
from linkserver.jobs.kinds import JobKind, Retry, Stage, register
from linkserver.jobs.models import ACTIVE, Job, Status
from linkserver.jobs.pruning import pruner
from linkserver.jobs.services import start_job

UPLOADS_KEPT_FOR = timedelta(days=7)


@register
class Import(JobKind):
    """Reads an upload into a dataset, in one transaction."""

    name = "import"
    title = _("Import")
    stage_titles = {"read": _("Reading the file")}

    def stages(self) -> list[Stage]:
        return [Stage("read", self._read, writes=True)]

    @without_collecting()
    def _read(self, _: int) -> None:
        data = storage.read(Blob.objects.get(pk=self.job.arguments["upload"]))
        table, layout = read(data, ReadOptions(**self.job.arguments["options"]))
        self.report(0.5)
        chosen = self.job.arguments.get("addresses", {})
        addresses = {name: column for name, column in chosen.items() if column in ("", *table.columns)}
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
            **guess_addresses(table.columns, table.rows)._asdict() | addresses,
        )
        if layout.sheet:
            self.log(gettext_noop("The records were read from “%(sheet)s”."), sheet=layout.sheet)
        self.log(gettext_noop("Records read: %(count)s."), count=len(table))
        index_datasets(pk=key)

    def clean_up(self) -> None:
        """The file is kept if another try could go better: after a cancel or a fault, or with staff to correct it."""
        upload = Upload.objects.filter(job=self.job).first()
        if self.job.status == Status.SUCCEEDED or upload is None or (self._was_refused and not upload.preview):
            Blob.objects.filter(pk=self.job.arguments["upload"]).delete()
        elif self._was_refused:
            Look.start(self.job.created_by, upload)  # for all the problems, where the import stopped at the first
            upload.save()
        if self.job.status != Status.SUCCEEDED:
            # Locked first, so that a linkage being started on it is either deleted too or refused.
            for dataset in Dataset.objects.select_for_update().filter(job=self.job, imported_at=None):
                dataset.delete()

    def url(self) -> str | None:
        if self.job.status != Status.SUCCEEDED:
            return _page_of_upload(self.job) or reverse("admin:datasets_dataset_add")
        dataset = Dataset.objects.filter(job=self.job).first()
        return dataset.get_absolute_url() if dataset else None

    def retry(self) -> Retry | None:
        from linkserver.datasets.uploading import confirm_upload  # which imports this module

        upload = Upload.objects.filter(job=self.job).first()
        return Retry("datasets.add_dataset", lambda user: confirm_upload(user, upload).job) if upload else None

    @property
    def _was_refused(self) -> bool:
        return self.job.status == Status.FAILED and not self.job.crashed


@register
class Look(JobKind):
    """Previews a file that takes too long to read within a request."""

    name = "preview"
    title = _("Checking a file")
    result_permission = "datasets.add_dataset"
    stage_titles = {"read": _("Reading the file")}

    @classmethod
    def start(cls, user: User | None, upload: Upload) -> None:
        """The caller saves the upload."""
        unfinished = gettext_noop("The file was not read to its end.")
        upload.preview = {"layout": upload.preview.get("layout", {}), "error": [unfinished, {}]}
        upload.job = start_job(user, cls, upload.name, upload=upload.blob_id)

    def stages(self) -> list[Stage]:
        return [Stage("read", self._read, writes=True)]

    def _read(self, _: int) -> None:
        upload = Upload.objects.filter(job=self.job)
        found = whole_preview(upload.get())
        Job.objects.select_for_update(no_key=True).filter(pk=self.job.pk).exists()  # before the upload's, as staff do
        upload.update(preview=found)

    def url(self) -> str | None:
        return _page_of_upload(self.job)


@pruner
def discard_abandoned_uploads() -> None:
    abandoned = Upload.objects.filter(changed_at__lt=Now() - UPLOADS_KEPT_FOR).exclude(job__status__in=ACTIVE)
    Blob.objects.filter(pk__in=abandoned.values("blob")).delete()


def _page_of_upload(job: Job) -> str | None:
    upload = Upload.objects.filter(blob=job.arguments["upload"]).first()
    return upload.get_absolute_url() if upload else None
