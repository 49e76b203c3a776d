from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from linkserver.accounts.permissions import acting_user, require
from linkserver.datasets.forms import UploadForm
from linkserver.datasets.models import ROLE_TITLES, Dataset
from linkserver.datasets.paging import record_page
from linkserver.datasets.services import import_dataset
from linkserver.web.pages import ServiceAdmin, form_page, page


@admin.register(Dataset)
class DatasetAdmin(ServiceAdmin):
    list_display = ("name", "language", "record_count", "imported_at")
    search_fields = ("name",)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        user = acting_user(request)
        require(user, "datasets.add_dataset")

        def upload(**chosen: Any) -> str:
            return import_dataset(user, **chosen).job.get_absolute_url()

        form = UploadForm(request.POST or None, request.FILES or None)
        return form_page(request, form, upload, _("Upload a collection"), button=_("Upload"))

    def show(self, request: HttpRequest, row: Dataset) -> HttpResponse:
        if row.imported_at is None:
            return redirect(row.job)
        columns = [(name, ROLE_TITLES[role]) for name, role in zip(row.columns, row.roles, strict=True)]
        listed = record_page(request, row.records.current())
        return page(request, "datasets/dataset.html", row, dataset=row, columns=columns, listed=listed)
