"""Each takes the dataset's lock. A dataset has one export waiting at most, so a comparison is never stale."""

from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from linkage_core.errors import gettext_noop
from linkserver.accounts.permissions import require
from linkserver.blobs.storage import store
from linkserver.datasets.models import Dataset
from linkserver.datasets.services import checked_options
from linkserver.jobs.models import Status
from linkserver.jobs.services import end_job, start_job
from linkserver.reimports.jobs import Apply, Compare
from linkserver.reimports.models import APPLYING, COMPARING, READY, Reimport
from linkserver.web.errors import Conflict


@transaction.atomic
def compare_export(user: User, dataset: Dataset, file: File, **options: Any) -> Reimport:
    """It takes the place of any export that is still waiting to be applied."""
    require(user, "datasets.change_dataset")
    options, upload = checked_options(options), store(file)
    if waiting := waiting_export(dataset.pk):
        _discard(waiting)
    job = start_job(user, Compare, dataset.name, dataset=dataset.pk, options=options, upload=upload.pk)
    return Reimport.objects.create(dataset=dataset, file_name=(file.name or "")[:200], job=job)


@transaction.atomic
def apply_export(user: User, reimport: Reimport) -> Reimport:
    require(user, "datasets.change_dataset")
    reimport = _still_waiting(reimport)
    if reimport.status == COMPARING:
        raise Conflict(gettext_noop("This export is still being compared."))
    if reimport.status == READY:
        reimport.job = start_job(user, Apply, reimport.dataset.name, dataset=reimport.dataset_id)
        reimport.save(update_fields=["job"])
        Dataset.objects.filter(pk=reimport.dataset_id).update(job=reimport.job)  # a new linkage waits for it
    return reimport


@transaction.atomic
def discard_export(user: User, reimport: Reimport) -> None:
    require(user, "datasets.change_dataset")
    _discard(_still_waiting(reimport))


def waiting_export(dataset_id: int) -> Reimport | None:
    if not Dataset.objects.select_for_update(no_key=True).filter(pk=dataset_id, imported_at__isnull=False).exists():
        raise Conflict(gettext_noop("This dataset is still being imported, or no longer exists."))
    return Reimport.objects.select_for_update().filter(dataset=dataset_id, applied_at=None).first()


def _still_waiting(reimport: Reimport) -> Reimport:
    if (waiting := waiting_export(reimport.dataset_id)) and waiting == reimport:
        return waiting
    raise Conflict(gettext_noop("This export has been applied, discarded or replaced by another."))


def _discard(reimport: Reimport) -> None:
    if reimport.status == APPLYING:
        raise Conflict(gettext_noop("This dataset is being updated. Wait for that job, or cancel it."))
    end_job(reimport.job, Status.CANCELLED)
    Reimport.objects.filter(pk=reimport.pk).delete()
