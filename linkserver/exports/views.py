"""A linkage's page of downloads."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.files import File
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from linkage_core.errors import InputError
from linkage_core.exports.linked_data import PREDICATES
from linkserver.accounts.permissions import acting_user, require
from linkserver.exports.choices import FORMATS, SIDES, Choices
from linkserver.exports.downloads import export
from linkserver.exports.importing import import_decisions
from linkserver.linking.models import Linkage
from linkserver.linking.tally import Tally
from linkserver.linking.views import viewed_linkage
from linkserver.web.errors import translated
from linkserver.web.fields import file_field, text_field, tick_field
from linkserver.web.files import download
from linkserver.web.pages import form_page, page

THRESHOLDS = (0.95, 0.9, 0.8, 0.5, 0.2)
PREDICATE_TITLES = (
    _("The same design, such as two impressions of one print"),
    _("Interchangeable descriptions"),
    _("One and the very same object"),
)


class DownloadForm(forms.Form):
    format = forms.ChoiceField(label=_("What to download"), widget=widgets.UnfoldAdminSelectWidget)
    side = forms.ChoiceField(label=_("Which table"), required=False, widget=widgets.UnfoldAdminSelectWidget)
    min_probability = forms.FloatField(
        label=_("Proposals that nobody has reviewed"),
        help_text=_("They are marked “unreviewed” in the file, and some of them may be wrong."),
        required=False,
        widget=widgets.UnfoldAdminSelectWidget,
    )
    all_verdicts = tick_field(_("Also list rejected and related pairs, and records with no partner"))
    predicate = forms.ChoiceField(
        label=_("What a link means"),
        choices=lambda: [(name, f"{title} ({name})") for name, title in zip(PREDICATES, PREDICATE_TITLES, strict=True)],
        required=False,
        widget=widgets.UnfoldAdminSelectWidget,
    )
    left_namespace = text_field("", _("Optional. Each record’s id is added to it: https://example.org/objects/"))
    right_namespace = text_field("")

    def __init__(self, linkage: Linkage, given: Any) -> None:
        super().__init__(given, initial={"format": Choices.format})
        fields: dict[str, Any] = self.fields
        fields["format"].choices = [
            (name, gettext(kind.title))
            for name, kind in FORMATS.items()
            if kind.content != "clusters" or not linkage.right
        ]
        fields["side"].choices = list(zip(SIDES, (linkage.left.name, linkage.other.name), strict=True))
        adding = gettext("Add those that are at least %(share)s likely")
        fields["min_probability"].widget.choices = [
            ("", gettext("Leave them out")),
            *((str(least), adding % {"share": f"{least:.0%}"}) for least in THRESHOLDS),
        ]
        for side, dataset in zip(SIDES, (linkage.left, linkage.other), strict=True):
            fields[f"{side}_namespace"].label = gettext("Web address of the records in “%(name)s”") % {"name": dataset}
        if not linkage.right:
            del fields["side"], fields["right_namespace"]


def downloads(request: HttpRequest, linkage_id: int) -> HttpResponseBase:
    linkage = viewed_linkage(request, linkage_id)
    form = DownloadForm(linkage, request.GET or None)
    if form.is_valid():
        try:
            choices = Choices(**{name: value for name, value in form.cleaned_data.items() if value != ""})
            return download(*export(acting_user(request), linkage, choices))
        except InputError as error:
            form.add_error(None, translated(error))
    return page(request, "exports/downloads.html", linkage, linkage=linkage, form=form, tally=Tally(linkage))


class DecisionFileForm(forms.Form):
    file = file_field(_("File"), _("“Every decision”, as downloaded from a linkage of the same collections."))
    skip_unknown = tick_field(_("Leave out decisions on records that are not here"))


def decision_import(request: HttpRequest, linkage_id: int) -> HttpResponse:
    user, linkage = acting_user(request), viewed_linkage(request, linkage_id)
    require(user, "decisions.add_decision")

    def read(file: File, skip_unknown: bool) -> str:
        said = _("Decisions added: %(added)s. Already here: %(known)s. Left out: %(skipped)s.")
        messages.success(request, said % import_decisions(user, linkage, file, skip_unknown)._asdict())
        return linkage.get_absolute_url()

    form = DecisionFileForm(request.POST or None, request.FILES or None)
    intro = _("Nothing here is deleted. Where both have a decision on the same pair, the later one stands.")
    return form_page(request, form, read, _("Import decisions"), intro=intro, button=_("Upload"))
