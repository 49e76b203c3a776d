"""Deletes what nobody needs any more. Never a decision, a link, a dataset or a model."""

from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

from django.core.management import call_command
from django.db import models, transaction
from django.db.models import Exists, ForeignObjectRel, OuterRef, QuerySet
from django.db.models.functions import Now

from linkserver.blobs.models import Blob
from linkserver.blobs.storage import prune_cache
from linkserver.jobs.kinds import all_kinds
from linkserver.jobs.models import ACTIVE, Job

UNUSED_BLOBS_KEPT_FOR = timedelta(days=1)  # a blob may be stored a while before the row that refers to it

Row = TypeVar("Row", bound=models.Model)
_PRUNERS: list[Callable[[], None]] = []


def pruner(step: Callable[[], None]) -> Callable[[], None]:
    """Register an app's own step, in its `jobs` module. It runs before jobs and blobs are pruned."""
    _PRUNERS.append(step)
    return step


def prune() -> None:
    for step in (*_PRUNERS, _prune_jobs, _prune_blobs, prune_cache):
        step()
    call_command("clearsessions")


def _prune_jobs() -> None:
    """With their chunks, outputs and logs."""
    awaited = Job.waits_for.through.objects.filter(from_job__status__in=ACTIVE).values("to_job")
    for kind in all_kinds():
        old = Job.objects.filter(kind=kind.name, ended_at__lt=Now() - kind.kept_for).exclude(pk__in=awaited)
        for job in _unused(old).iterator():
            with transaction.atomic():
                Blob.objects.filter(chunk__job=job).delete()
                job.delete()


def _prune_blobs() -> None:
    uploads = set()
    for arguments in Job.objects.values_list("arguments", flat=True).iterator():
        uploads |= {arguments.get("upload"), *arguments.get("uploads", {}).values()} - {None}
    _unused(Blob.objects.filter(created_at__lt=Now() - UNUSED_BLOBS_KEPT_FOR)).exclude(pk__in=uploads).delete()


def _unused(rows: QuerySet[Row]) -> QuerySet[Row]:
    """Those that nothing refers to, besides their own parts in their own app."""
    meta = rows.model._meta
    for relation in meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and isinstance(user := relation.related_model, type):
            is_part = user._meta.app_label == meta.app_label and relation.on_delete in (models.CASCADE, None)
            if not is_part:
                rows = rows.exclude(Exists(user._base_manager.filter(**{relation.field.name: OuterRef("pk")})))
    return rows
