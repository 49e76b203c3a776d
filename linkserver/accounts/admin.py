from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, Permission, User
from django.db.models import ManyToManyField
from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from unfold import forms
from unfold.admin import ModelAdmin

from linkserver.accounts.models import Token

admin.site.unregister([User, Group])

ACTIONS = {
    "view": _("%(name)s: view"),
    "add": _("%(name)s: add"),
    "change": _("%(name)s: change"),
    "delete": _("%(name)s: delete"),
}


def _label(permission: Permission) -> str:
    """Django stores a permission's name in English."""
    action = ACTIONS.get(permission.codename.partition("_")[0])
    return action % {"name": capfirst(permission.content_type.name)} if action else permission.name


class GrantingAdmin(ModelAdmin):
    def formfield_for_manytomany(self, db_field: ManyToManyField, request: HttpRequest, **kwargs: Any) -> Any:
        field: Any = super().formfield_for_manytomany(db_field, request, **kwargs)
        if db_field.related_model is Permission:
            internal = ("logentry", "permission", "contenttype", "session")
            field.queryset = Permission.objects.exclude(content_type__model__in=internal).select_related("content_type")
            field.label_from_instance = _label
        return field


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin, GrantingAdmin):
    form = forms.UserChangeForm
    add_form = forms.UserCreationForm
    change_password_form = forms.AdminPasswordChangeForm


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, GrantingAdmin):
    pass


@admin.register(Token)
class TokenAdmin(ModelAdmin):
    explanation = _("Make a token on the server with “linkserver token USER”. Deleting one here revokes it.")
    list_before_template = "web/explanation.html"
    list_display = fields = readonly_fields = ("prefix", "user", "created_at")
    list_select_related = ("user",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False
