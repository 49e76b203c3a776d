"""The review page: one left record beside its candidates."""

from operator import attrgetter
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from linkage_core.errors import InputError
from linkage_core.evidence import AlignedTerms
from linkserver.accounts.permissions import acting_user
from linkserver.datasets.models import Record
from linkserver.decisions.models import Standing, Verdict
from linkserver.linking.models import Linkage, NoCandidate
from linkserver.linking.selectors import STATUSES, Tally, readable_run, scores
from linkserver.linking.views import viewed_linkage
from linkserver.reimports.selectors import changes_since
from linkserver.review.highlighting import mark
from linkserver.review.queue import Queue
from linkserver.review.services import decide
from linkserver.web.errors import translated
from linkserver.web.pages import page


class DecisionForm(forms.Form):
    verdict = forms.TypedChoiceField(choices=Verdict.choices, coerce=Verdict)
    right = forms.IntegerField(required=False)
    seen = forms.IntegerField(min_value=0)
    run = forms.IntegerField(min_value=0)


def queue(request: HttpRequest, linkage_id: int) -> HttpResponse:
    linkage = viewed_linkage(request, linkage_id)
    place = Queue(request.session, linkage)
    if request.method == "POST":
        place.start_again()
    if first := place.first():
        return redirect(reverse("review-record", args=[linkage.pk, first], query={"order": "queue"}))
    return page(request, "review/queue_end.html", linkage, linkage=linkage, passed=bool(place.passed))


def record(request: HttpRequest, linkage_id: int, record_id: int) -> HttpResponse:
    linkage = viewed_linkage(request, linkage_id)
    left = get_object_or_404(linkage.left.records.all(), pk=record_id)
    if "next" in request.POST:
        Queue(request.session, linkage).move_past(left)
        return redirect("review-queue", linkage.pk)
    if request.method == "POST":
        return _decide(request, linkage, left)
    # After a decision the page stays on its run, so that a refit does not reshuffle what is on screen.
    pinned = request.GET.get("run", "")[:18]
    stays = pinned.isdecimal() and int(pinned) in linkage.current_runs and readable_run(linkage, int(pinned))
    run = int(pinned) if stays else linkage.run_id or 0
    records = linkage.left.records.current().order_by("source_id").values_list("pk", flat=True)
    alone = Standing.objects.filter(record=left, partner_dataset=linkage.other, partner=None).first()
    candidates = _candidates(linkage, run, left)
    in_queue = request.GET.get("order") == "queue"
    for place, score in enumerate(candidates, start=1):
        score.place = place
        if score.outdated:
            standing = Standing.objects.get(record=left, partner=score.partner)
            score.verdict, score.changes = standing.verdict, changes_since(standing.decision_id)
    # It stays on top once it is decided, so that nothing moves under the pointer.
    most_useful = min((score for score in candidates if in_queue and score.ask), key=attrgetter("ask"), default=None)
    candidates.sort(key=lambda score: score is not most_useful)
    return page(
        request,
        "review/record.html",
        linkage,
        linkage=linkage,
        run=run,
        record=left,
        plain=mark(left.described(linkage.left), [], []).left,
        candidates=candidates,
        no_partner=alone and alone.verdict == Verdict.NO_PARTNER,
        has_partner=any(score.status == STATUSES[Verdict.ACCEPT] for score in candidates),
        changes_since_no_partner=changes_since(alone.decision_id) if alone and alone.outdated else [],
        seen=max([alone.decision_id if alone else 0, *(score.decision or 0 for score in candidates)]),
        no_candidate=NoCandidate.objects.filter(run=run, record=left).first(),
        in_queue=in_queue,
        most_useful=most_useful,
        previous=records.filter(source_id__lt=left.source_id).last(),
        following=records.filter(source_id__gt=left.source_id).first(),
        tally=Tally(linkage),
    )


def _candidates(linkage: Linkage, run: int, left: Record) -> list[Any]:
    """Each score with its `partner` and the `marked` text of both records."""
    cells, listed = left.described(linkage.left), scores(linkage, run).select_related("left", "right")
    found = list(listed.filter(left=left))
    for score in found:
        score.partner = score.right
        score.marked = mark(cells, score.right.described(linkage.other), score.aligned_terms(linkage))
    if linkage.right is None:  # a pair of duplicates is stored once, under the smaller id
        for score in listed.filter(right=left):
            terms = [AlignedTerms._make(terms[3:6] + terms[:3] + terms[6:]) for terms in score.aligned_terms(linkage)]
            score.partner = score.left
            score.marked = mark(cells, score.left.described(linkage.left), terms)
            found.append(score)
        found.sort(key=lambda score: -score.probability)
    return found


def _decide(request: HttpRequest, linkage: Linkage, left: Record) -> HttpResponse:
    form = DecisionForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest()
    asked = form.cleaned_data
    right = get_object_or_404(linkage.other.records.all(), pk=asked["right"]) if asked["right"] else None
    anchor = f"#candidate-{right.pk}" if right else ""
    try:
        decide(acting_user(request), linkage, left, right, asked["verdict"], asked["seen"])
    except InputError as error:
        messages.error(request, translated(error))
        return redirect(f"{request.path}?{urlencode({'order': request.GET.get('order', '')})}")
    return redirect(f"{request.path}?{urlencode({'order': request.GET.get('order', ''), 'run': asked['run']})}{anchor}")
