from http import HTTPStatus

from django import forms
from django.core.files import File
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.cache import patch_cache_control
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from linkserver.accounts.permissions import acting_user, require
from linkserver.datasets.forms import DropForm
from linkserver.datasets.models import Dataset
from linkserver.datasets.pictures.names import coverage, picture_called
from linkserver.datasets.pictures.services import add_pictures, picture_jobs, remove_pictures
from linkserver.web.pages import form_page

CACHED_SECONDS = 30 * 24 * 3600  # the address changes with each zip


@require_safe
def picture(request: HttpRequest, dataset_id: int) -> HttpResponse:
    require(acting_user(request), "datasets.view_dataset")
    name = request.GET.get("name", "").replace("\x00", "")
    found = picture_called(get_object_or_404(Dataset, pk=dataset_id), name)
    small = "small" in request.GET
    if (row := found.values_list("thumbnail" if small else "data", "content_type").first()) is None:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)  # many records have none, which is no error to be logged
    response = HttpResponse(row[0], "image/jpeg" if small else row[1])
    patch_cache_control(response, private=True, max_age=CACHED_SECONDS, immutable=True)
    return response


def pictures(request: HttpRequest, dataset_id: int) -> HttpResponse:
    user = acting_user(request)
    require(user, "datasets.change_dataset")
    dataset = get_object_or_404(Dataset, pk=dataset_id, imported_at__isnull=False)

    def add(file: File) -> str:
        return add_pictures(user, dataset, file).get_absolute_url()

    return form_page(
        request,
        DropForm.of(request),
        add,
        _("Pictures of “%(name)s”") % {"name": dataset},
        "datasets/pictures.html",
        dataset=dataset,
        coverage=lambda: coverage(dataset),
        job=picture_jobs(dataset).last(),
    )


def removal(request: HttpRequest, dataset_id: int) -> HttpResponse:
    user = acting_user(request)
    require(user, "datasets.change_dataset")
    dataset = get_object_or_404(Dataset, pk=dataset_id)

    def remove() -> str:
        remove_pictures(user, dataset)
        return reverse("dataset-pictures", args=[dataset.pk])

    intro = _("The records and the decisions stay as they are.")
    title = _("Remove the uploaded pictures")
    return form_page(request, forms.Form(request.POST or None), remove, title, intro=intro, button=_("Delete"))
