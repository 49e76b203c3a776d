"""From a file to a dataset: upload it, correct how it is read, and confirm."""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables import ReadOptions, Role
from linkserver.accounts.permissions import require
from linkserver.blobs.storage import store
from linkserver.datasets.jobs import Import, Look
from linkserver.datasets.models import Dataset, Upload
from linkserver.datasets.previews import quick_preview, roles_of
from linkserver.jobs.models import Job, Status
from linkserver.jobs.services import end_job, start_job
from linkserver.web.errors import Conflict
from linkserver.web.files import name_of

_READING = ("encoding", "separator", "sheet", "header_row", "id_column")  # changing one means reading the file again


@transaction.atomic
def upload_file(user: User, file: File) -> Upload:
    require(user, "datasets.add_dataset")
    upload = Upload.objects.create(blob=store(file), name=name_of(file))
    _look(user, upload)
    return upload


@transaction.atomic
def correct_upload(user: User, upload: Upload, name: str, addresses: Mapping[str, str], **options: Any) -> Upload:
    """`options` go to ReadOptions. Whatever they and `addresses` leave out is guessed."""
    upload = _idle(user, upload)
    ReadOptions(**options)
    is_same = all(options.get(option) == upload.options.get(option) for option in _READING)
    upload.name, upload.options, upload.addresses = name or upload.name, options, addresses
    if is_same and upload.preview.get("slow"):
        upload.save()
    else:
        _look(user, upload)
    return upload


@transaction.atomic
def confirm_upload(user: User, upload: Upload) -> Dataset:
    """Import it with the id, the language and the roles that its preview shows, or as it was last tried."""
    upload = _idle(user, upload)
    if shown := upload.preview:
        if "error" in shown or shown["problems"]["count"]:
            raise InputError(gettext_noop("The file cannot be imported until these problems are solved."))
        roles = {column: role for column, role in roles_of(upload).items() if role != Role.ID}
        settled = {"roles": roles, "id_column": shown["id_column"]}
        return start_import(user, upload, {"language": shown["language"]} | upload.options | settled)
    return start_import(user, upload, upload.options)


@transaction.atomic
def discard_upload(user: User, upload: Upload) -> None:
    _idle(user, upload).blob.delete()


def start_import(user: User, upload: Upload, options: Mapping[str, Any]) -> Dataset:
    upload.job = start_job(
        user, Import, upload.name, options=options, addresses=upload.addresses, upload=upload.blob_id
    )
    upload.save()
    return Dataset.objects.create(name=upload.name, job=upload.job)


def _idle(user: User, upload: Upload) -> Upload:
    """Locked, and with no job at work on it. The job's lock comes first, as it does for a job that is ending."""
    require(user, "datasets.add_dataset")
    job = Job.objects.select_for_update(no_key=True).filter(pk=upload.job_id or 0).first()
    current = Upload.objects.select_for_update().filter(pk=upload.pk, job=job).first()
    if current is None or (job and job.active and job.kind == Import.name):
        raise Conflict(gettext_noop("This file has been imported or discarded in the meantime."))
    if job:
        end_job(job, Status.CANCELLED)
    return current


def _look(user: User, upload: Upload) -> None:
    """A file that has once been read whole is read whole again, since its problems may lie beyond its start."""
    was_whole = upload.preview.get("slow") and "error" not in upload.preview
    if found := None if was_whole else quick_preview(upload):
        upload.preview, upload.job = found, None
    else:
        Look.start(user, upload)
    upload.save()
