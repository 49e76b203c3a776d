from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from linkage_core.tables import ReadOptions
from linkserver.accounts.permissions import require
from linkserver.blobs.storage import store
from linkserver.datasets.models import Dataset, Upload
from linkserver.datasets.uploading import start_import


@transaction.atomic
def import_dataset(user: User, name: str, file: File, **options: Any) -> Dataset:
    """Import a file without a preview. Without a name, the dataset takes the file's.

    `options` go to ReadOptions.
    """
    require(user, "datasets.add_dataset")
    options = checked_options(options)
    upload = Upload(name=name or (file.name or "")[:200], options=options, blob=store(file))
    return start_import(user, upload, options)


def checked_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that were filled in. A wrong one is refused now, and not by the job."""
    given = {name: value for name, value in options.items() if value not in (None, "")}
    ReadOptions(**given)
    return given


def rename_dataset(user: User, dataset: Dataset, name: str) -> Dataset:
    require(user, "datasets.change_dataset")
    dataset.name = name
    Dataset.objects.filter(pk=dataset.pk).update(name=name)
    return dataset
