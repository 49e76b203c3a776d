"""A linkage's page for starting an evaluation, with those made so far."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from linkage_core.embeddings import encoder
from linkserver.accounts.permissions import acting_user, require
from linkserver.evaluation.models import Measure
from linkserver.evaluation.services import evaluate
from linkserver.linking.configuration import METHOD_TITLES
from linkserver.linking.models import Linkage
from linkserver.linking.views import viewed_linkage
from linkserver.web.fields import file_field
from linkserver.web.pages import form_page


class EvaluationForm(forms.Form):
    measure = forms.ChoiceField(label=_("Measure"), choices=Measure.choices, widget=widgets.UnfoldAdminSelectWidget)
    methods = forms.MultipleChoiceField(
        label=_("Methods to rank with"),
        help_text=_("They run with this linkage’s settings, and are not shown your decisions."),
        choices=list(METHOD_TITLES.items()),
        required=False,
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
    )
    truth = file_field(
        _("True pairs"),
        _("A CSV file of every true pair, as left_id and right_id. Without one, the decisions so far are used."),
        required=False,
    )


def evaluations(request: HttpRequest, linkage_id: int) -> HttpResponse:
    user, linkage = acting_user(request), viewed_linkage(request, linkage_id)
    require(user, "evaluation.view_evaluation")

    def start(**asked: Any) -> str:
        return evaluate(user, linkage, **asked).get_absolute_url()

    form = EvaluationForm(request.POST or None, request.FILES or None, initial={"methods": _usual_methods(linkage)})
    if linkage.left.language != linkage.other.language:  # the CRF paper's protocol is for one language
        form.fields["measure"].widget, form.initial["measure"] = forms.HiddenInput(), Measure.RANKING
    earlier = linkage.evaluations.defer("results", "chart").order_by("-pk")
    context = {"linkage": linkage, "evaluations": earlier, "button": _("Start")}
    return form_page(request, form, start, linkage, "evaluation/evaluations.html", **context)


def _usual_methods(linkage: Linkage) -> list[str]:
    """The encoder may mean a large download, so it is ticked only where the linkage has one already."""
    encodes = encoder.is_installed() and (
        linkage.settings.get("encoder") or linkage.settings.get("method") == "encoder"
    )
    return [method for method in METHOD_TITLES if method != "encoder" or encodes]
