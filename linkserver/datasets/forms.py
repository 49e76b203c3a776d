from typing import Self

from django import forms
from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from linkserver.web.fields import file_field, text_field


class FileForm(forms.Form):
    """The advanced fields are those of linkage_core's ReadOptions."""

    file = file_field(
        _("File"), _("CSV, Excel, OpenDocument, JSON, XML (OAI-PMH or LIDO), or a list with one citation on each line.")
    )
    sheet = text_field(_("Sheet"), _("Needed only if several sheets hold records."))
    encoding = text_field(_("Encoding"), _("If the text comes out garbled: utf-8, cp932, euc-jp or cp1252."))
    separator = text_field(_("Separator"), _("A character, “tab”, or “none” for one record on each line."))
    header_row = forms.IntegerField(
        label=_("Row with the columns’ names"),
        help_text=_("0 if there is none."),
        min_value=0,
        required=False,
        widget=widgets.UnfoldAdminIntegerFieldWidget,
    )
    advanced = ("sheet", "encoding", "separator", "header_row")


class DropForm(forms.Form):
    """For `datasets/drop.html`."""

    file = file_field(_("File"), "")
    limit = settings.MAX_UPLOAD_BYTES

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        return cls(request.POST, request.FILES) if request.method == "POST" else cls()
