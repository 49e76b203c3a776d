"""The page on which a list grows by a file's rows."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.admin import ModelAdmin
from django.contrib.auth.models import User
from django.core.files import File
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from linkserver.accounts.permissions import acting_user
from linkserver.web.fields import file_field
from linkserver.web.pages import form_page


def import_page(
    admin: ModelAdmin, request: HttpRequest, service: Callable[[User, File], int], title: object, help_text: Any
) -> HttpResponse:
    """`service` returns how many entries it read."""
    form = forms.Form(request.POST or None, request.FILES or None)
    form.fields["file"] = file_field(_("File"), help_text)

    def read(file: File) -> str:
        messages.success(request, _("Entries read: %(count)s.") % {"count": service(acting_user(request), file)})
        return f"admin:{admin.opts.app_label}_{admin.opts.model_name}_changelist"

    return form_page(request, form, read, title, button=_("Upload"))
