"""The page of API tokens. Everyone has their own, and a manager sees them all."""

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from linkserver.accounts.models import Token
from linkserver.accounts.permissions import acting_user
from linkserver.accounts.services import create_token, revoke_token
from linkserver.web.fields import row_field, text_field
from linkserver.web.pages import page


class TokenForm(forms.Form):
    name = text_field(_("What it is for"), _("Optional. It helps to revoke the right one later."))
    owner = row_field(
        User.objects.filter(is_active=True), _("Acts as"), _("It may do what this colleague may."), none=_("Yourself")
    )
    revoke = forms.IntegerField(required=False, widget=forms.HiddenInput)


def tokens(request: HttpRequest) -> HttpResponse:
    user = acting_user(request)
    listed = Token.objects.select_related("user").order_by("-pk")
    form, made = TokenForm(request.POST if request.method == "POST" else None), None
    if not user.has_perm("accounts.view_token"):
        listed = listed.filter(user=user)
        del form.fields["owner"]
    if form.is_valid():
        if form.cleaned_data["revoke"]:
            revoke_token(user, get_object_or_404(listed, pk=form.cleaned_data["revoke"]))
            messages.success(request, _("The token no longer works."))
            return redirect(request.path)
        # Not by way of a redirect, which would leave the secret in a cookie or the session.
        made = create_token(user, form.cleaned_data.get("owner") or user, form.cleaned_data["name"])
    return page(request, "colleagues/api_tokens.html", _("Tokens"), tokens=listed, form=form, made=made)
