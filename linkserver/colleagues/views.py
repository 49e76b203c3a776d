from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from linkage_core.errors import InputError
from linkserver.accounts import services
from linkserver.accounts.permissions import acting_user, require
from linkserver.accounts.roles import role_of
from linkserver.colleagues.forms import ColleagueForm, PasswordForm, RoleForm
from linkserver.decisions.models import Decision
from linkserver.web.errors import translated
from linkserver.web.pages import form_page, page


def everyone(request: HttpRequest) -> HttpResponse:
    require(acting_user(request), "auth.view_user")
    users = User.objects.select_related("membership").order_by("-is_active", "username")
    return page(request, "colleagues/everyone.html", _("Colleagues"), listed=[(one, role_of(one)) for one in users])


def add(request: HttpRequest) -> HttpResponse:
    user = acting_user(request)
    require(user, "auth.add_user")

    def save(name: str, role: str, password: str) -> str:
        services.add_colleague(user, name, role, password)
        messages.success(request, _("%(name)s can now sign in.") % {"name": name})
        return "colleagues"

    return form_page(request, ColleagueForm(request.POST or None), save, _("Add a colleague"), button=_("Add"))


def colleague(request: HttpRequest, user_id: int) -> HttpResponse:
    user, shown = acting_user(request), _managed(request, user_id)
    form = RoleForm(request.POST if "role" in request.POST else None, initial={"role": role_of(shown)})
    if form.is_valid() or "active" in request.POST:
        try:
            if form.is_valid():
                services.change_role(user, shown, form.cleaned_data["role"])
            else:
                services.set_active(user, shown, request.POST["active"] == "yes")
        except InputError as error:
            messages.error(request, translated(error))
            return redirect(request.path)
        messages.success(request, _("The change to %(name)s is saved.") % {"name": shown})
        return redirect("admin:index" if shown == user else "colleagues")
    decisions = Decision.objects.filter(user=shown).count()
    return page(request, "colleagues/colleague.html", shown.username, colleague=shown, form=form, decisions=decisions)


def password(request: HttpRequest, user_id: int) -> HttpResponse:
    user, shown = acting_user(request), _managed(request, user_id)

    def save(password: str) -> str:
        services.set_password(user, shown, password)
        update_session_auth_hash(request, shown)
        messages.success(request, _("%(name)s has a new password.") % {"name": shown})
        return "colleagues"

    title = _("A new password for %(name)s") % {"name": shown}
    intro = _("The old one will stop working, and any other browser that is signed in with it will be signed out.")
    return form_page(request, PasswordForm(request.POST or None), save, title, intro=intro, button=_("Save"))


def _managed(request: HttpRequest, user_id: int) -> User:
    require(acting_user(request), "auth.change_user")
    return get_object_or_404(User.objects.select_related("membership"), pk=user_id)
