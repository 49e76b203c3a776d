"""Our own pages inside the admin's frame."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db.models import Model
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.utils.translation import gettext as _
from unfold.admin import ModelAdmin

from linkage_core.errors import InputError
from linkserver.accounts.permissions import acting_user, require
from linkserver.web.errors import translated


def page(request: HttpRequest, template: str, title: object, **context: Any) -> HttpResponse:
    return render(request, template, admin.site.each_context(request) | {"title": title} | context)


def leave_for(request: HttpRequest, to: Any) -> HttpResponse:
    """A redirect of the whole page, even if htmx asked for a part of it."""
    return HttpResponse(headers={"HX-Redirect": resolve_url(to)}) if "HX-Request" in request.headers else redirect(to)


def form_page(
    request: HttpRequest,
    form: Form,
    act: Callable[..., str],
    title: object,
    template: str = "web/form.html",
    **context: Any,
) -> HttpResponse:
    """`act` takes the form's values and returns the address to go on to. Its InputError is shown on the form.

    The fields that a form names in `advanced` are folded away.
    """
    if form.is_valid():
        try:
            return redirect(act(**form.cleaned_data))
        except InputError as error:
            form.add_error(None, translated(error))
    return page(request, template, title, form=form, **context)


class Explained:
    """A list with a sentence above it that says what it is for."""

    explanation: object
    list_before_template = "web/explanation.html"


class ReadOnlyAdmin(ModelAdmin):
    """Lists rows that only services may write. A subclass overrides `show` to give each row a page of its own."""

    actions = None
    ordering = ("-id",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        require(acting_user(request), f"{self.opts.app_label}.view_{self.opts.model_name}")
        if (row := self.get_object(request, object_id)) is None:
            messages.warning(request, _("That page no longer exists."))
            return redirect("admin:index")
        return self.show(request, row)

    def show(self, request: HttpRequest, row: Any) -> HttpResponse:
        return super().change_view(request, str(row.pk))


class ServiceAdmin(ReadOnlyAdmin):
    """Rows that are added by the subclass's `add_view`, and deleted by its `delete` service after a question."""

    delete: Callable[[User, Any], None]
    deletion_warning: object

    def has_add_permission(self, request: HttpRequest) -> bool:
        return ModelAdmin.has_add_permission(self, request)

    def delete_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        user = acting_user(request)
        require(user, f"{self.opts.app_label}.delete_{self.opts.model_name}")
        if (row := self.get_object(request, object_id)) is None:
            raise Http404

        def delete() -> str:
            self.delete(user, row)
            return f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist"

        title = _("Delete “%(name)s”?") % {"name": row}
        return form_page(
            request, Form(request.POST or None), delete, title, intro=self.deletion_warning, button=_("Delete")
        )
