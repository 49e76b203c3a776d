from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from linkage_core.errors import InputError
from linkage_core.tables.addresses import Addresses
from linkserver.accounts.permissions import acting_user, require
from linkserver.datasets.column_forms import PreviewForm
from linkserver.datasets.jobs import Import
from linkserver.datasets.models import Upload
from linkserver.datasets.uploading import confirm_upload, correct_upload, discard_upload
from linkserver.web.errors import translated
from linkserver.web.pages import leave_for, page


def preview(request: HttpRequest, upload_id: int) -> HttpResponse:
    require(acting_user(request), "datasets.add_dataset")
    upload = Upload.objects.select_related("job", "blob").filter(pk=upload_id).first()
    if upload is None:
        messages.warning(request, _("This file has been imported or discarded in the meantime."))
        return leave_for(request, "admin:datasets_dataset_changelist")
    if upload.job and upload.job.active and upload.job.kind == Import.name:
        return leave_for(request, upload.job)
    form, refusal = PreviewForm(request.POST or None, upload), ""
    try:
        if "discard" in request.POST:
            discard_upload(acting_user(request), upload)
            return redirect("admin:datasets_dataset_add")
        if form.is_valid():
            return _act(request, upload, form)
    except InputError as error:
        refusal = translated(error)
    shown = upload.preview
    return page(
        request,
        "datasets/preview.html",
        _("Check how the file is read"),
        upload=upload,
        form=form,
        shown=shown,
        error=refusal or (_read(shown["error"]) if "error" in shown else ""),
        **{kind: _listed(shown[kind]) for kind in ("problems", "warnings") if kind in shown},
    )


def _act(request: HttpRequest, upload: Upload, form: PreviewForm) -> HttpResponse:
    """If the request that confirms also changes what the table looks like, staff see the new one first."""
    user, choices, seen = acting_user(request), form.choices(), upload.preview.get("rows")
    addresses = {name: choices.pop(name) for name in Addresses._fields if name in choices}
    upload = correct_upload(user, upload, addresses=addresses, **choices)
    is_as_seen = seen and upload.preview.get("rows") == seen and not upload.preview["problems"]["count"]
    return redirect(confirm_upload(user, upload).job if "confirm" in request.POST and is_as_seen else upload)


def _read(message: list[Any]) -> str:
    return translated(InputError(message[0], **message[1]))


def _listed(problems: dict[str, Any]) -> dict[str, Any]:
    return problems | {
        "first": list(map(_read, problems["first"])),
        "rows": [row["row"] for _, row in problems["first"]],
    }
