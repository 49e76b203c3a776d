"""The page on which a dataset's OpenRefine addresses are made and revoked."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from linkserver.accounts.permissions import acting_user, require
from linkserver.datasets.models import Dataset
from linkserver.reconcile.models import ServiceToken
from linkserver.reconcile.protocol import address
from linkserver.reconcile.services import create_token, revoke_token
from linkserver.web.fields import text_field
from linkserver.web.pages import page


class AddressForm(forms.Form):
    name = text_field(_("Who it is for"), _("Optional. It helps to revoke the right one later."))
    revoke = forms.IntegerField(required=False)


def addresses(request: HttpRequest, dataset_id: int) -> HttpResponse:
    user = acting_user(request)
    require(user, "datasets.view_dataset")
    require(user, "reconcile.view_servicetoken")
    dataset = get_object_or_404(Dataset, pk=dataset_id)
    tokens = ServiceToken.objects.filter(dataset=dataset).select_related("user").order_by("-pk")
    form, made = AddressForm(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        if form.cleaned_data["revoke"]:
            revoke_token(user, get_object_or_404(tokens, pk=form.cleaned_data["revoke"]))
            messages.success(request, _("The address no longer works."))
            return redirect(request.path)
        # Not by way of a redirect, which would leave the secret in a cookie or the session.
        made = address(request, create_token(user, dataset, form.cleaned_data["name"]))
    title = _("Use “%(name)s” in OpenRefine") % {"name": dataset}
    return page(request, "reconcile/addresses.html", title, dataset=dataset, tokens=tokens, form=form, made=made)
