from django import forms
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.models import User
from django.core.validators import RegexValidator
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from linkserver.accounts.models import Role
from linkserver.accounts.services import random_password

ROLE_MEANINGS = {
    Role.VIEWER: _("Looks at collections, links and decisions, and downloads them."),
    Role.REVIEWER: _("Also decides on links, corrects alignments, and edits the glossary and the authority list."),
    Role.MANAGER: _("Also uploads, starts linkages, deletes, and looks after colleagues and backups."),
}


def _explained(role: Role) -> str:
    return format_html('<strong>{}</strong><br><span class="ls-faint">{}</span>', role.label, ROLE_MEANINGS[role])


class RoleChooser(widgets.UnfoldAdminRadioSelectWidget):
    """Unfold's own cuts a long label short."""

    template_name = "colleagues/roles.html"


class RoleForm(forms.Form):
    role = forms.ChoiceField(
        label=_("Role"),
        choices=lambda: [(role.value, _explained(role)) for role in Role],
        initial=Role.REVIEWER,
        widget=RoleChooser,
    )


class PasswordForm(forms.Form):
    password = forms.CharField(
        label=_("Password"),
        help_text=_("Keep this one or type another. Note it down now: it will not be shown again."),
        initial=random_password,
        max_length=200,
        widget=widgets.UnfoldAdminTextInputWidget({"autocomplete": "off", "spellcheck": "false"}),
    )


class ColleagueForm(RoleForm, PasswordForm):
    field_order = ("name", "role", "password")
    name = UsernameField(
        label=_("Name"),
        help_text=_("They sign in with it, and their decisions bear it."),
        max_length=User._meta.get_field("username").max_length,
        validators=[RegexValidator(r"^[\w.@+ ・'-]+\Z", _("Use letters, digits, spaces and . @ + - _ only."))],
        widget=widgets.UnfoldAdminTextInputWidget({"autocomplete": "off", "autofocus": True}),
    )
