"""One link of the sample at a time. None can be skipped: the hard ones are where the wrong ones hide."""

from typing import Any

from django import forms
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from linkserver.accounts.permissions import acting_user, require
from linkserver.bulk.selectors import open_acceptance, sample
from linkserver.decisions.models import Decision, Verdict
from linkserver.decisions.selectors import last_decisions
from linkserver.linking.models import Linkage
from linkserver.linking.selectors import evidence_for
from linkserver.linking.views import viewed_linkage
from linkserver.review.highlighting import Marked, mark
from linkserver.review.reading import shown_cells
from linkserver.review.services import decide
from linkserver.web.pages import page
from linkserver.web.posting import act_on


class AnswerForm(forms.Form):
    left = forms.IntegerField()
    right = forms.IntegerField()
    verdict = forms.TypedChoiceField(choices=[one for one in Verdict.choices if one[0] != "no_partner"], coerce=Verdict)
    seen = forms.IntegerField(min_value=0)


def check_sample(request: HttpRequest, linkage_id: int) -> HttpResponse:
    user, linkage = acting_user(request), viewed_linkage(request, linkage_id)
    require(user, "decisions.add_decision")

    def answer(left: int, right: int, verdict: Verdict, seen: int) -> HttpResponse:
        pair = get_object_or_404(linkage.left.records, pk=left), get_object_or_404(linkage.other.records, pk=right)
        decide(user, linkage, *pair, verdict, seen)
        return redirect(request.path)

    if request.method == "POST":
        return act_on(request, AnswerForm, answer)
    acceptance = open_acceptance(linkage)
    links = list(sample(acceptance).select_related("left", "right")) if acceptance and not acceptance.outdated else []
    waiting = [link for link in links if not link.checked]
    if not waiting:
        return redirect("linkage-bulk", linkage.pk)
    link = waiting[0]
    latest = last_decisions({key for one in links for key in (one.left_id, one.right_id)})
    for one in links:
        one.seen = max(latest[one.left_id], latest[one.right_id])
    own = Decision.objects.filter(user=user, pk__in=[one.decision for one in links if one.checked])
    last = own.aggregate(last=Max("pk"))["last"] if len(waiting) < len(links) else None
    return page(
        request,
        "bulk/sample.html",
        linkage,
        linkage=linkage,
        link=link,
        marked=_marked(linkage, link),
        checked=len(links) - len(waiting),
        size=len(links),
        previous=next((one for one in links if one.checked and one.decision == last), None),
    )


def _marked(linkage: Linkage, link: Any) -> Marked:
    terms = evidence_for(linkage, link.left, link.right)
    return mark(shown_cells(link.left, linkage.left), shown_cells(link.right, linkage.other), terms)
