"""Buttons whose forms hold nothing that a user typed."""

from collections.abc import Callable

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from linkage_core.errors import InputError
from linkserver.web.errors import translated


def act_on(request: HttpRequest, form_class: type[Form], act: Callable[..., HttpResponse]) -> HttpResponse:
    """`act` takes the form's values. If it refuses, the page is shown afresh, with the reason."""
    form = form_class(request.POST)
    try:
        if form.is_valid():
            return act(**form.cleaned_data)
        messages.error(request, _("The page was out of date. Nothing was changed."))
    except InputError as error:
        messages.error(request, translated(error))
    return redirect(request.get_full_path())
