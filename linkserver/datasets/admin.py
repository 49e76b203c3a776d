from typing import Any

from django import forms
from django.contrib import admin
from django.core.files import File
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from linkserver.accounts.permissions import acting_user, require
from linkserver.datasets.models import ROLE_TITLES, Dataset
from linkserver.datasets.paging import record_page
from linkserver.datasets.services import delete_dataset, import_dataset
from linkserver.web.fields import file_field, name_field
from linkserver.web.pages import ServiceAdmin, form_page, page


class UploadForm(forms.Form):
    file = file_field(_("File"), _("A CSV file with one record per row, and the columns’ names in the first row."))
    name = name_field()


@admin.register(Dataset)
class DatasetAdmin(ServiceAdmin):
    list_display = ("name", "language", "record_count", "imported_at")
    search_fields = ("name",)
    delete = staticmethod(delete_dataset)
    deletion_warning = _("Its records will be deleted. The file on your computer is not touched.")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        user = acting_user(request)
        require(user, "datasets.add_dataset")

        def upload(name: str, file: File) -> str:
            return import_dataset(user, name, file).job.get_absolute_url()

        form = UploadForm(request.POST or None, request.FILES or None)
        return form_page(request, form, upload, _("Upload a collection"), button=_("Upload"))

    def show(self, request: HttpRequest, row: Dataset) -> HttpResponse:
        if row.imported_at is None:
            return redirect(row.job)
        columns = [(name, ROLE_TITLES[role]) for name, role in zip(row.columns, row.roles, strict=True)]
        listed = record_page(request, row.records.all())
        return page(request, "datasets/dataset.html", row, dataset=row, columns=columns, listed=listed)
