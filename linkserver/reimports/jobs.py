from collections import Counter

from django.db import connection
from django.db.models import F
from django.db.models.functions import Now
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables import ReadOptions, read_grid
from linkage_core.tables.differences import ADDED, CHANGED, REARRANGED, Comparison
from linkserver.blobs import storage
from linkserver.blobs.models import Blob
from linkserver.database import copy_rows, to_json
from linkserver.datasets.indexing import index_datasets
from linkserver.datasets.models import Dataset
from linkserver.datasets.selectors import addresses_among
from linkserver.datasets.stored_tables import load_table
from linkserver.jobs.kinds import JobKind, Retry, Stage, register
from linkserver.jobs.models import Status
from linkserver.linking.services import take_in_export
from linkserver.reimports.models import KINDS, Change, Reimport
from linkserver.reimports.selectors import affected_standings, count_affected_decisions

_CHANGE_COLUMNS = {
    "reimport_id": "bigint",
    "record_id": "bigint",
    "kind": "text",
    "source_id": "text",
    "cells": "text",
    "retired": "boolean",
    "differences": "text",
    "matters": "boolean",
}


class ReimportJob(JobKind):
    def url(self) -> str | None:
        if reimport := Reimport.objects.filter(job=self.job).first():
            return reimport.get_absolute_url()
        dataset = Dataset.objects.filter(pk=self.job.arguments["dataset"]).first()
        if dataset and self.job.status != Status.SUCCEEDED:
            return reverse("reimport-upload", args=[dataset.pk])
        return dataset.get_absolute_url() if dataset else None

    def _reimport(self, lock: bool = False) -> Reimport:
        rows = Reimport.objects.select_for_update() if lock else Reimport.objects.all()
        if reimport := rows.filter(job=self.job).first():
            return reimport
        raise InputError(gettext_noop("Something that this job needs has been deleted since it was started."))


@register
class Compare(ReimportJob):
    name = "compare-export"
    title = _("Comparing a newer export")
    stage_titles = {"compare": _("Reading the file")}

    def stages(self) -> list[Stage]:
        return [Stage("compare", self._compare, writes=True)]

    def _compare(self, _: int) -> None:
        dataset, arguments = self._reimport().dataset, self.job.arguments
        grid = read_grid(storage.read(Blob.objects.get(pk=arguments["upload"])), ReadOptions(**arguments["options"]))
        self.report(0.3)
        old = load_table(dataset, dataset.records.all())
        retired = set(dataset.records.filter(retired=True).values_list("source_id", flat=True))
        comparison = Comparison(old.table, retired, grid)
        changes = sorted(comparison.changes(), key=lambda change: change.id)
        self.report(0.7)
        reimport, keys = self._reimport(lock=True), old.keys_by_id()
        rows = (
            (reimport.pk, keys.get(id_), kind, id_, to_json(cells), retired, to_json(differences), matters)
            for kind, id_, cells, retired, differences, matters in changes
        )
        copy_rows(Change._meta.db_table, _CHANGE_COLUMNS, rows)
        new, kinds = comparison.new, Counter(change.kind for change in changes)
        Reimport.objects.filter(pk=reimport.pk).update(
            columns=new.columns,
            roles=new.roles,
            record_count=len(new),
            layout=grid.layout._asdict(),
            column_changes=comparison.columns(),
            counts={kind: kinds[kind] for kind in KINDS} | {"unchanged": len(new) - kinds[ADDED] - kinds[CHANGED]},
            flagged=count_affected_decisions(reimport),
            compared_at=Now(),
        )

    def clean_up(self) -> None:
        Blob.objects.filter(pk=self.job.arguments["upload"]).delete()
        if self.job.status != Status.SUCCEEDED:
            Reimport.objects.filter(job=self.job).delete()


@register
class Apply(ReimportJob):
    """One transaction, which takes its locks in a decision's order: records, standings, linkages."""

    name = "apply-export"
    title = _("Updating a dataset")
    stage_titles = {"apply": _("Updating the records")}

    def stages(self) -> list[Stage]:
        return [Stage("apply", self._apply, writes=True)]

    def retry(self) -> Retry | None:
        from linkserver.reimports.services import apply_export  # which imports this module

        waiting = Reimport.objects.filter(job=self.job, applied_at=None).first()
        return Retry("datasets.change_dataset", lambda user: apply_export(user, waiting).job) if waiting else None

    def _apply(self, _: int) -> None:
        dataset = Dataset.objects.filter(pk=self.job.arguments["dataset"])
        dataset.select_for_update(no_key=True).exists()
        reimport = self._reimport(lock=True)
        was = reimport.dataset
        if reimport.changes.exists() or (was.columns, was.roles) != (reimport.columns, reimport.roles):
            _write_records(reimport)
            self.report(0.8)
            affected_standings(reimport).update(outdated=True)
            dataset.update(
                columns=reimport.columns,
                roles=reimport.roles,
                record_count=reimport.record_count,
                layout=reimport.layout,
                version=F("version") + 1,
                imported_at=Now(),
                **addresses_among(was, reimport.columns)._asdict(),
            )
            index_datasets(pk=was.pk)
            take_in_export(self.job.created_by, was)
        reimport.changes.filter(kind=REARRANGED).delete()
        Reimport.objects.filter(pk=reimport.pk).update(flagged=count_affected_decisions(reimport), applied_at=Now())


def _write_records(reimport: Reimport) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            """
            ANALYZE reimports_change;

            SELECT count(*) FROM (
                SELECT FROM datasets_record
                WHERE id IN (SELECT record_id FROM reimports_change WHERE reimport_id = %(reimport)s)
                ORDER BY id FOR NO KEY UPDATE
            ) AS locked;

            UPDATE datasets_record AS record SET cells = change.cells, retired = change.retired
            FROM reimports_change AS change WHERE change.reimport_id = %(reimport)s AND change.record_id = record.id;

            INSERT INTO datasets_record (dataset_id, source_id, cells)
            SELECT %(dataset)s, source_id, cells FROM reimports_change
            WHERE reimport_id = %(reimport)s AND record_id IS NULL ORDER BY id
            """,
            {"reimport": reimport.pk, "dataset": reimport.dataset_id},
        )
