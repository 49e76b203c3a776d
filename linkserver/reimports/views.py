from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from linkage_core.errors import InputError
from linkage_core.tables.preview import SHOWN_ROWS
from linkserver.accounts.permissions import acting_user, require
from linkserver.datasets.column_forms import ColumnsForm
from linkserver.datasets.forms import FileForm
from linkserver.datasets.models import Dataset, Record
from linkserver.datasets.paging import RECORDS_PER_PAGE
from linkserver.reimports.columns import correct_columns
from linkserver.reimports.models import APPLYING, COMPARING, KINDS, Reimport
from linkserver.reimports.services import apply_export, compare_export, discard_export
from linkserver.web.errors import translated
from linkserver.web.pages import form_page, page


def upload(request: HttpRequest, dataset_id: int) -> HttpResponse:
    user = acting_user(request)
    require(user, "datasets.change_dataset")
    dataset = get_object_or_404(Dataset, pk=dataset_id)

    def compare(**chosen: Any) -> str:
        return compare_export(user, dataset, **chosen).job.get_absolute_url()

    return form_page(
        request,
        FileForm(request.POST or None, request.FILES or None),
        compare,
        _("Update “%(name)s”") % {"name": dataset},
        intro=_("Upload a newer export of the whole collection. You will see what changes before anything does."),
        button=_("Compare"),
    )


def reimport(request: HttpRequest, reimport_id: int) -> HttpResponse:
    require(acting_user(request), "datasets.view_dataset")
    row = Reimport.objects.select_related("dataset", "job").filter(pk=reimport_id).first()
    if row is None:
        messages.warning(request, _("This export has been applied, discarded or replaced by another."))
        return redirect("admin:datasets_dataset_changelist")
    if request.method == "POST":
        return _act(request, row)
    if row.status in (COMPARING, APPLYING):
        return redirect(row.job)
    present = [kind for kind in KINDS if row.counts[kind]]
    kind = request.GET["kind"] if request.GET.get("kind") in present else next(iter(present), "")
    changes = row.changes.filter(kind=kind).order_by("pk")
    listed = Paginator(changes, RECORDS_PER_PAGE).get_page(request.GET.get("page"))
    newer = Dataset(columns=row.columns, roles=row.roles)
    records = [(change, Record(source_id=change.source_id, cells=change.cells)) for change in listed]
    return page(
        request,
        "reimports/reimport.html",
        _("Update “%(name)s”") % {"name": row.dataset},
        reimport=row,
        kind=kind,
        kinds=[(name, title, row.counts[name]) for name, title in KINDS.items()],
        listed=listed,
        lines=[(change, record.described(newer), record.heading(newer)) for change, record in records],
        removes_most=row.counts["removed"] > row.counts["changed"] + row.counts["unchanged"],
        linkages=[*row.dataset.linkages_as_left.all(), *row.dataset.linkages_as_right.all()],
    )


def _act(request: HttpRequest, row: Reimport) -> HttpResponse:
    try:
        if "apply" in request.POST:
            return redirect(apply_export(acting_user(request), row).job)
        discard_export(acting_user(request), row)
    except InputError as error:
        messages.error(request, translated(error))
    return redirect(row.dataset)


def columns(request: HttpRequest, dataset_id: int) -> HttpResponse:
    user = acting_user(request)
    require(user, "datasets.change_dataset")
    dataset = get_object_or_404(Dataset, pk=dataset_id, imported_at__isnull=False)
    chosen = {name: getattr(dataset, name) or "" for name in ("name", "language", "picture_column", "page_column")}
    form = ColumnsForm(request.POST or None, dict(zip(dataset.columns, dataset.roles, strict=True)), chosen)

    def correct(**_cleaned: Any) -> str:
        again = correct_columns(user, dataset, **form.choices()).version != dataset.version
        messages.success(request, _("Saved. Any linkage of this dataset is running again.") if again else _("Saved."))
        return dataset.get_absolute_url()

    first = dataset.records.current().order_by("source_id")[:SHOWN_ROWS]
    return form_page(
        request,
        form,
        correct,
        _("Columns of “%(name)s”") % {"name": dataset},
        "reimports/columns.html",
        dataset=dataset,
        rows=[(None, record.cells) for record in first],
    )
