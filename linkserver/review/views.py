"""The review page. It loads once, and from then on its script asks for one record's sheet at a time."""

from typing import Any

from django import forms
from django.contrib.postgres.forms import SimpleArrayField
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from linkage_core.errors import InputError
from linkserver.accounts.permissions import acting_user, require
from linkserver.datasets.paging import search_words
from linkserver.datasets.searching import first_found
from linkserver.decisions.models import Verdict
from linkserver.linking.models import Linkage
from linkserver.linking.tally import Tally
from linkserver.linking.views import viewed_linkage
from linkserver.review.filters import BROWSING, Filters, Show, orders_for
from linkserver.review.queue import Queue
from linkserver.review.services import LONGEST_NOTE, decide_from_page
from linkserver.review.sheet import Sheet
from linkserver.web.errors import refusal, translated
from linkserver.web.pages import page

FOUND_AT_MOST = 20


def _key(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=2**63 - 1, **options)


class DecisionForm(forms.Form):
    verdict = forms.TypedChoiceField(choices=Verdict.choices, coerce=Verdict)
    right = _key(required=False)
    seen = _key()
    note = forms.CharField(max_length=LONGEST_NOTE, required=False)


class PlaceForm(forms.Form):
    passed = SimpleArrayField(_key(), max_length=100, required=False)
    holding = SimpleArrayField(_key(), max_length=100, required=False)
    more = forms.BooleanField(required=False)


def queue(request: HttpRequest, linkage_id: int) -> HttpResponse:
    """Goes to the reviewer's place under the filters in the address, or else under those that they last chose."""
    linkage = viewed_linkage(request, linkage_id)
    remembered = f"filters-{linkage.pk}"
    filters = Filters.read(request.GET) if request.GET else Filters(*request.session.get(remembered, ()))
    request.session[remembered] = filters
    place = Queue(request, linkage, filters)
    if "again" in request.GET:
        place.start_again()
    if first := place.serve():
        return redirect(f"{reverse('review-record', args=[linkage.pk, first])}?{filters.query}")
    return _desk(request, place, None)


def record(request: HttpRequest, linkage_id: int, record_id: int) -> HttpResponse:
    linkage = viewed_linkage(request, linkage_id)
    if request.method == "POST":
        return _decide(request, linkage, record_id)
    place = _queue(request, linkage)
    if request.get_preferred_type(["text/html", "application/json"]) == "application/json":
        return JsonResponse({"sheet": _sheet(request, place, record_id)})
    return _desk(request, place, record_id)


@require_POST
def move(request: HttpRequest, linkage_id: int) -> HttpResponse:
    """Notes where the reviewer is, and gives one more sheet if they ask."""
    place, form = _queue(request, viewed_linkage(request, linkage_id)), PlaceForm(request.POST)
    if not form.is_valid():
        return _unreadable()
    holding = list(dict.fromkeys(form.cleaned_data["holding"]))
    place.move_past(form.cleaned_data["passed"])
    place.claims.keep_only(holding)
    return JsonResponse({"sheet": _sheet(request, place, place.serve(holding))} if form.cleaned_data["more"] else {})


def find(request: HttpRequest, linkage_id: int, record_id: int) -> HttpResponse:
    """Candidates for a record from a search of the other collection."""
    linkage = viewed_linkage(request, linkage_id)
    left = get_object_or_404(linkage.left.records.all(), pk=record_id)
    records = linkage.other.records.current().exclude(pk=left.pk)
    found = first_found(linkage.other, records, search_words(request.GET), FOUND_AT_MOST + 1)
    sheet = Sheet(linkage, left, found[:FOUND_AT_MOST])
    context = {"linkage": linkage, "sheet": sheet, "more": len(found) > FOUND_AT_MOST}
    return JsonResponse({"found": render_to_string("review/found.html", context, request)})


def _decide(request: HttpRequest, linkage: Linkage, record_id: int) -> HttpResponse:
    user, form = acting_user(request), DecisionForm(request.POST)
    require(user, "decisions.add_decision")
    if not form.is_valid():
        return _unreadable()
    asked = form.cleaned_data
    left = get_object_or_404(linkage.left.records.all(), pk=record_id)
    right = get_object_or_404(linkage.other.records.all(), pk=asked["right"]) if asked["right"] else None
    answer: dict[str, Any]
    try:
        receipt = decide_from_page(user, linkage, left, right, asked["verdict"], asked["seen"], asked["note"])
        answer = {"seen": receipt.decision.pk if receipt.caught_up else 0}
    except InputError as error:
        answer = {"refused": translated(error)}
    linkage.refresh_from_db(fields=["run"])  # the decided pair is in the run that is visible now
    progress = render_to_string("review/progress.html", {"linkage": linkage, "tally": Tally(linkage)})
    return JsonResponse(answer | {"sheet": _sheet(request, _queue(request, linkage), record_id), "progress": progress})


def _queue(request: HttpRequest, linkage: Linkage) -> Queue:
    return Queue(request, linkage, Filters.read(request.GET) if request.GET else BROWSING)


def _desk(request: HttpRequest, place: Queue, record_id: int | None) -> HttpResponse:
    linkage = place.linkage
    choices = {"orders": orders_for(linkage.left), "shows": list(Show), "tally": Tally(linkage)}
    return page(request, "review/desk.html", linkage, **_context(place, record_id), **choices)


def _sheet(request: HttpRequest, place: Queue, record_id: int | None) -> str:
    return render_to_string("review/sheet.html", _context(place, record_id), request)


def _context(place: Queue, record_id: int | None) -> dict[str, Any]:
    """Without a record, the sheet says that the queue has ended."""
    linkage, colleagues = place.linkage, place.claims.of_colleagues.select_related("user")
    context = {"linkage": linkage, "filters": place.filters, "longest_note": LONGEST_NOTE}
    if record_id is None:
        return context | {"colleagues_hold_some": colleagues.filter(record__dataset=linkage.left).exists()}
    sheet = Sheet(linkage, get_object_or_404(linkage.left.records.all(), pk=record_id))
    return context | {"sheet": sheet, "claim": colleagues.filter(record=record_id).first()}


def _unreadable() -> HttpResponse:
    return refusal(_("The page sent something that cannot be read. Reload it."), 400)
