"""Form fields in Unfold's look."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _
from unfold import widgets


class FileChooser(forms.FileInput):
    """Unfold's script writes the file's name into the first text field three levels up, so it is given a spare one."""

    def render(self, *args: Any, **kwargs: Any) -> SafeString:
        return format_html(
            '<div><input type="text" hidden><div><div>{}</div></div></div>', super().render(*args, **kwargs)
        )


def name_field(help_text: Any = None) -> forms.CharField:
    return text_field(_("Name"), help_text or _("Leave it empty to use the file’s name."))


def text_field(label: Any, help_text: Any = "") -> forms.CharField:
    widget = widgets.UnfoldAdminTextInputWidget
    return forms.CharField(label=label, help_text=help_text, max_length=200, required=False, widget=widget)


def file_field(label: Any, help_text: Any, required: bool = True) -> forms.FileField:
    """An empty file is let through, so that its reader says what is wrong with it."""
    return forms.FileField(
        label=label, help_text=help_text, required=required, allow_empty_file=True, widget=FileChooser
    )


def row_field(rows: QuerySet[Any], label: Any, help_text: Any = "", none: Any = None) -> forms.ModelChoiceField:
    """It is optional if `none` says what no choice means."""
    return forms.ModelChoiceField(
        rows.order_by("-id"),
        label=label,
        help_text=help_text,
        required=none is None,
        empty_label="" if none is None else none,
        widget=widgets.UnfoldAdminSelectWidget,
    )


def tick_field(label: Any, help_text: Any = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False, widget=widgets.UnfoldBooleanWidget)
