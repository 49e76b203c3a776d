from typing import Any

from django.contrib import admin
from django.core.files import File
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from linkage_core.tables import Role
from linkserver.accounts.permissions import acting_user, require
from linkserver.datasets.forms import DropForm
from linkserver.datasets.models import ROLE_TITLES, Dataset, Record
from linkserver.datasets.paging import record_page
from linkserver.datasets.uploading import upload_file
from linkserver.web.pages import ServiceAdmin, form_page, page


@admin.register(Dataset)
class DatasetAdmin(ServiceAdmin):
    list_display = ("name", "language", "record_count", "imported_at")
    search_fields = ("name",)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        user = acting_user(request)
        require(user, "datasets.add_dataset")

        def upload(file: File) -> str:
            return upload_file(user, file).get_absolute_url()

        return form_page(request, DropForm.of(request), upload, _("Upload a collection"), "datasets/upload.html")

    def show(self, request: HttpRequest, row: Dataset) -> HttpResponse:
        if row.imported_at is None:
            return redirect(row.job)
        listed = record_page(request, row, row.records.current())
        shown = _columns_to_show(row, listed.records)
        return page(
            request,
            "datasets/dataset.html",
            row,
            dataset=row,
            columns=[(row.columns[at], ROLE_TITLES[row.roles[at]]) for at in shown],
            rows=[(record, [record.cells[at] for at in shown]) for record in listed.records],
            listed=listed,
        )


def _columns_to_show(dataset: Dataset, records: list[Record]) -> list[int]:
    """Those that say what a record is come first, and those that are empty on the whole page are left out."""
    order = [Role.TITLE, Role.ID, Role.SERIES, Role.ARTIST, Role.DATE, Role.OTHER, Role.IGNORED]
    filled = [at for at in range(len(dataset.columns)) if any(record.cells[at].strip() for record in records)]
    return sorted(filled, key=lambda at: order.index(dataset.roles[at]))
