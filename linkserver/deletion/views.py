from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from linkage_core.errors import InputError
from linkserver.accounts.permissions import acting_user, require
from linkserver.datasets.models import Dataset
from linkserver.decisions.selectors import history
from linkserver.deletion.selectors import decisions_by_partner, linkages_of
from linkserver.deletion.services import Unconfirmed, delete_dataset, delete_linkage
from linkserver.exports.downloads import export_decisions
from linkserver.linking.models import Linkage
from linkserver.web.errors import translated
from linkserver.web.files import download
from linkserver.web.pages import page


class Answer(forms.Form):
    confirm = forms.IntegerField(required=False)


def dataset(request: HttpRequest, key: str) -> HttpResponse:
    row = _deletable(request, Dataset, key)
    partners = decisions_by_partner(row)
    linkages = linkages_of(row).select_related("left", "right")
    decisions = sum(between.decisions for between in partners)
    return _question(request, row, delete_dataset, decisions=decisions, partners=partners, linkages=linkages)


def linkage(request: HttpRequest, key: str) -> HttpResponse:
    row = _deletable(request, Linkage, key)
    return _question(request, row, delete_linkage, decisions=history(row.left, row.other).count())


def decisions(request: HttpRequest, dataset_id: int, other_id: int) -> HttpResponseBase:
    left, right = (get_object_or_404(Dataset, pk=key) for key in (dataset_id, other_id))
    return download(*export_decisions(acting_user(request), left, right))


def _deletable(request: HttpRequest, model: type[Dataset | Linkage], key: str) -> Any:
    require(acting_user(request), f"{model._meta.app_label}.delete_{model._meta.model_name}")
    if not key.isdecimal():
        raise Http404
    return get_object_or_404(model, pk=key)


def _question(request: HttpRequest, row: Dataset | Linkage, delete: Callable[..., None], **shown: Any) -> HttpResponse:
    name, options, answer, problem = str(row), row._meta, Answer(request.POST or None), None
    if answer.is_valid():
        try:
            delete(acting_user(request), row, answer.cleaned_data["confirm"])
        except Unconfirmed:
            problem = _("Nothing was deleted, because this page had changed. Read it again, and confirm.")
        except InputError as error:
            problem = translated(error)
        else:
            messages.success(request, _("“%(name)s” is deleted.") % {"name": name})
            return redirect(f"admin:{options.app_label}_{options.model_name}_changelist")
    title = _("Delete “%(name)s”?") % {"name": name}
    return page(request, f"deletion/{options.model_name}.html", title, row=row, problem=problem, **shown)
