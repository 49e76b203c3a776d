from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from linkserver.accounts.permissions import acting_user, require
from linkserver.contradictions.selectors import contradictions_in, described
from linkserver.contradictions.services import revise
from linkserver.decisions.models import Decision, Verdict
from linkserver.linking.views import viewed_linkage
from linkserver.web.pages import page
from linkserver.web.posting import act_on

PER_PAGE = 10


class RevisionForm(forms.Form):
    earlier = forms.ModelChoiceField(Decision.objects.all())
    verdict = forms.TypedChoiceField(choices=[one for one in Verdict.choices if one[0] != "no_partner"], coerce=Verdict)
    seen = forms.IntegerField(min_value=0)


def listed(request: HttpRequest, linkage_id: int) -> HttpResponse:
    user, linkage = acting_user(request), viewed_linkage(request, linkage_id)
    require(user, "decisions.view_decision")

    def settle(earlier: Decision, verdict: Verdict, seen: int) -> HttpResponse:
        revise(user, earlier, verdict, seen)
        messages.success(request, _("The decision is saved."))
        return redirect(request.get_full_path())

    if request.method == "POST":
        require(user, "decisions.add_decision")
        return act_on(request, RevisionForm, settle)
    shown = Paginator(contradictions_in(linkage), PER_PAGE).get_page(request.GET.get("page"))
    context = {"linkage": linkage, "listed": shown, "contradictions": described(list(shown))}
    return page(request, "contradictions/contradictions.html", linkage, **context)


def count(request: HttpRequest, linkage_id: int) -> HttpResponse:
    """The linkage's page asks for it once it has loaded, so that it never waits for the search."""
    linkage = viewed_linkage(request, linkage_id)
    return render(request, "contradictions/count.html", {"linkage": linkage, "count": len(contradictions_in(linkage))})
