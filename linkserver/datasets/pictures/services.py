from zipfile import is_zipfile

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet

from linkage_core.errors import InputError, gettext_noop
from linkserver.accounts.permissions import require
from linkserver.blobs.storage import store
from linkserver.datasets.models import Dataset
from linkserver.datasets.pictures.jobs import AddPictures
from linkserver.datasets.pictures.names import shown_pictures
from linkserver.jobs.models import ACTIVE, Job
from linkserver.jobs.services import start_job


@transaction.atomic
def add_pictures(user: User, dataset: Dataset, file: File) -> Job:
    """They join those of earlier zips, and replace any of the same name."""
    require(user, "datasets.change_dataset")
    if not is_zipfile(file):
        raise InputError(gettext_noop("The file is not a zip. Compress the folder of pictures, and upload that."))
    upload = store(file.open("rb"))
    Dataset.objects.select_for_update(no_key=True).filter(pk=dataset.pk).exists()
    earlier = [dataset.job, *picture_jobs(dataset).filter(status__in=ACTIVE)]
    return start_job(user, AddPictures, dataset.name, earlier, dataset=dataset.pk, upload=upload.pk)


@transaction.atomic
def remove_pictures(user: User, dataset: Dataset) -> None:
    require(user, "datasets.change_dataset")
    shown_pictures(Dataset.objects.select_for_update(no_key=True).get(pk=dataset.pk)).delete()
    Dataset.objects.filter(pk=dataset.pk).update(pictures_version=0)


def picture_jobs(dataset: Dataset) -> QuerySet[Job]:
    return Job.objects.filter(kind=AddPictures.name, arguments__dataset=dataset.pk).order_by("pk")
