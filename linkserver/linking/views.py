"""A linkage's further pages: its settings and the glossary that it learned."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.postgres.expressions import ArraySubquery
from django.core.paginator import Paginator
from django.db.models import OuterRef, Q, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from linkage_core.tables.limits import MAX_TERM_LENGTH
from linkserver.accounts.permissions import acting_user, require
from linkserver.datasets.paging import search_words
from linkserver.linking.configuration import choices_of
from linkserver.linking.forms import SettingsForm
from linkserver.linking.jobs import Align, Resolve
from linkserver.linking.models import Linkage
from linkserver.linking.services import reconfigure, run_again
from linkserver.training.models import TrainedModel
from linkserver.vocabulary.models import GlossaryTerm
from linkserver.vocabulary.services import judge_translation
from linkserver.web.pages import form_page, page
from linkserver.web.posting import act_on

ROWS_PER_PAGE = 50
STEPS = {"align": Align, "resolve": Resolve}


class VerdictForm(forms.Form):
    japanese = forms.CharField(max_length=MAX_TERM_LENGTH)
    learned = forms.CharField(max_length=MAX_TERM_LENGTH)
    english = forms.CharField(max_length=MAX_TERM_LENGTH, required=False)


class ModelForm(forms.Form):
    use_model = forms.ModelChoiceField(TrainedModel.objects.all())


def viewed_linkage(request: HttpRequest, linkage_id: int) -> Linkage:
    require(acting_user(request), "linking.view_linkage")
    return get_object_or_404(Linkage.objects.select_related("left", "right"), pk=linkage_id)


def settings(request: HttpRequest, linkage_id: int) -> HttpResponse:
    user, linkage = acting_user(request), viewed_linkage(request, linkage_id)
    require(user, "linking.change_linkage")
    if step := STEPS.get(request.POST.get("step", "")):
        return redirect(run_again(user, linkage, step))
    if "use_model" in request.POST:
        return act_on(request, ModelForm, lambda use_model: redirect(reconfigure(user, linkage, {"model": use_model})))

    def save(**chosen: Any) -> str:
        return reconfigure(user, linkage, chosen).get_absolute_url()

    form = SettingsForm(request.POST or None, initial=choices_of(linkage))
    intro = _("Saving runs the linkage again. Every decision is kept.")
    context = {"linkage": linkage, "intro": intro, "button": _("Save and run")}
    return form_page(request, form, save, linkage, "linking/settings.html", **context)


def glossary(request: HttpRequest, linkage_id: int) -> HttpResponse:
    linkage = viewed_linkage(request, linkage_id)
    if request.method == "POST":
        _judge(request)
        return redirect(request.get_full_path())
    said = GlossaryTerm.objects.filter(japanese=OuterRef("japanese"))
    terms = linkage.learned_terms.annotate(
        verdict=Subquery(said.filter(english=OuterRef("english")).values("correct")),
        better=ArraySubquery(said.filter(correct=True).order_by("-pk").values("english")[:5]),
    )
    if words := search_words(request.GET):
        terms = terms.filter(Q(japanese__contains=words) | Q(english__icontains=words))
    listed = Paginator(terms.order_by("pk"), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return page(request, "linking/glossary.html", linkage, linkage=linkage, terms=listed, longest=MAX_TERM_LENGTH)


def _judge(request: HttpRequest) -> None:
    form = VerdictForm(request.POST)
    if not form.is_valid():
        messages.error(request, _("A term can have at most %(limit)s characters.") % {"limit": MAX_TERM_LENGTH})
        return
    said = form.cleaned_data
    english = "" if "wrong" in request.POST else said["english"]
    judge_translation(acting_user(request), said["japanese"], said["learned"], english)
