"""Correcting what a dataset's columns are for. To its linkages that is much like a newer export."""

from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from linkage_core.errors import gettext_noop
from linkage_core.tables import ReadOptions, Role
from linkserver.accounts.permissions import require
from linkserver.datasets.indexing import index_datasets
from linkserver.datasets.models import Dataset
from linkserver.linking.services import take_in_export
from linkserver.reimports.services import waiting_export
from linkserver.web.errors import Conflict


@transaction.atomic
def correct_columns(
    user: User, dataset: Dataset, name: str, roles: Mapping[str, str], language: str | None = None, **addresses: str
) -> Dataset:
    """`addresses` are `picture_column` and `page_column`. The id stays, since decisions rest on it."""
    require(user, "datasets.change_dataset")
    ReadOptions(language=language, roles=roles)
    waiting = waiting_export(dataset.pk)
    dataset = Dataset.objects.get(pk=dataset.pk)
    compared = dataset.roles, dataset.language
    dataset.name, dataset.language = name, language or dataset.language
    dataset.roles = [
        role if Role.ID in (role, roles.get(column)) else roles.get(column, role)
        for column, role in zip(dataset.columns, dataset.roles, strict=True)
    ]
    for field, column in addresses.items():
        if column in ("", *dataset.columns) and column != (getattr(dataset, field) or ""):
            setattr(dataset, field, column)
    if (dataset.roles, dataset.language) != compared:
        if waiting:
            raise Conflict(gettext_noop("A newer export is waiting. Apply or discard it first."))
        dataset.version += 1
        dataset.imported_at = timezone.now()
        take_in_export(user, dataset)
    dataset.save()
    index_datasets(pk=dataset.pk)
    return dataset
