"""Jobs whose result is one new row, such as a model. The row appears with the last stage, so it is always whole."""

import json
from typing import Any, ClassVar

import numpy as np
from django.contrib.auth.models import User
from django.db import models, transaction
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from linkage_core.arrays import Arrays
from linkage_core.errors import gettext_noop
from linkserver.accounts.permissions import require
from linkserver.blobs.models import Blob
from linkserver.blobs.storage import discard
from linkserver.jobs.kinds import JobKind, Retry
from linkserver.jobs.models import Job, Status
from linkserver.jobs.services import start_job
from linkserver.web.errors import Conflict


class Product(models.Model):
    name = models.CharField(_("name"))
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")  # none if it was imported
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse(f"admin:{self._meta.app_label}_{self._meta.model_name}_change", args=[self.pk])


class Producing(JobKind):
    """Its argument `uploads` maps names to the blobs that are deleted when it ends."""

    product: ClassVar[type[Product]]

    def create(self, **fields: Any) -> None:
        self.product._default_manager.create(name=self.job.subject, job=self.job, **fields)

    def upload(self, name: str) -> Blob | None:
        return Blob.objects.filter(pk=self.job.arguments["uploads"].get(name, 0)).first()

    def keep_output(self, stage: str) -> Blob:
        """Take the output of a stage of one chunk from the job, which would delete it as it ends."""
        chunk = self.job.chunks.filter(stage=self.job.stages.index(stage))
        blob = Blob.objects.get(chunk__in=chunk)
        chunk.update(output=None)
        return blob

    def clean_up(self) -> None:
        super().clean_up()
        for blob in Blob.objects.filter(pk__in=self.job.arguments.get("uploads", {}).values()):
            discard(blob)

    def url(self) -> str | None:
        if self.job.status != Status.SUCCEEDED:
            return self.form_url()
        row = self.product._default_manager.filter(job=self.job).first()
        return row.get_absolute_url() if row else None

    def retry(self) -> Retry | None:
        job, meta = self.job, self.product._meta
        if job.arguments.get("uploads"):
            return None
        return Retry(
            f"{meta.app_label}.add_{meta.model_name}",
            lambda user: start_job(user, type(self), job.subject, job.waits_for.all(), **job.arguments),
        )

    def form_url(self) -> str:
        return reverse(f"admin:{self.product._meta.app_label}_{self.product._meta.model_name}_add")


@transaction.atomic
def delete_product(user: User, row: Product) -> None:
    require(user, f"{row._meta.app_label}.delete_{row._meta.model_name}")
    try:
        row.delete()
    except models.ProtectedError as error:
        raise Conflict(gettext_noop("A linkage uses this. Choose another in its settings first.")) from error


def as_output(value: Any) -> Arrays:
    """A JSON value as a chunk's output, or as one more array of it."""
    return {"json": np.frombuffer(json.dumps(value).encode() + b"\n", np.uint8)}


def values_of(output: Any) -> list[Any]:
    """The value of each chunk of a stage."""
    return [json.loads(line) for line in output["json"].tobytes().splitlines()]
