"""The page on which OpenRefine addresses are made and revoked."""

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
from linkserver.web.fields import row_field, text_field
from linkserver.web.pages import page


class AddressForm(forms.Form):
    dataset = row_field(Dataset.objects.exclude(imported_at=None), _("Dataset"))
    name = text_field(_("Who it is for"), _("Optional. It helps to revoke the right one later."))
    revoke = forms.IntegerField(required=False, widget=forms.HiddenInput)


def addresses(request: HttpRequest, dataset_id: int | None = None) -> HttpResponse:
    """Coming from a dataset's page, that dataset is chosen already."""
    user = acting_user(request)
    require(user, "reconcile.view_servicetoken")
    tokens = ServiceToken.objects.select_related("user", "dataset").order_by("-pk")
    form, made = AddressForm(request.POST or None, initial={"dataset": dataset_id}), None
    if form.is_valid():
        # Not by way of a redirect, which would leave the secret in a cookie or the session.
        made = address(request, create_token(user, form.cleaned_data["dataset"], form.cleaned_data["name"]))
    elif revoked := form.is_bound and form.cleaned_data.get("revoke"):
        revoke_token(user, get_object_or_404(tokens, pk=revoked))
        messages.success(request, _("The address no longer works."))
        return redirect(request.path)
    return page(request, "reconcile/addresses.html", _("Tokens"), tokens=tokens, form=form, made=made)
