"""The linkage's tab: choose the links, read what the sample says of them, accept them, and undo a batch."""

from itertools import accumulate
from math import sqrt
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from linkage_core.errors import gettext_noop
from linkserver.accounts.permissions import acting_user, require
from linkserver.bulk import selectors, services
from linkserver.bulk.models import Acceptance
from linkserver.linking.models import Linkage
from linkserver.linking.views import viewed_linkage
from linkserver.web.errors import Conflict
from linkserver.web.pages import form_page, page
from linkserver.web.posting import act_on

USUAL_THRESHOLD = 90
WORRYING = 90  # of every 100: a result that may be below this comes with a warning


class DrawForm(forms.Form):
    threshold = forms.IntegerField()
    sample_size = forms.IntegerField()


class ResultForm(forms.Form):
    acceptance = forms.IntegerField()
    right = forms.IntegerField(required=False)  # without it, the sample is discarded


class BatchForm(forms.Form):
    batch = forms.UUIDField()


def bulk(request: HttpRequest, linkage_id: int) -> HttpResponse:
    user, linkage = acting_user(request), viewed_linkage(request, linkage_id)
    if request.method == "POST":
        require(user, "decisions.add_decision")
        return _post(request, linkage)
    acceptance = selectors.open_acceptance(linkage)
    step = _checking(acceptance) if acceptance else _choosing(linkage)
    batches = selectors.past_batches(linkage)
    return page(request, "bulk/bulk.html", linkage, linkage=linkage, acceptance=acceptance, batches=batches, **step)


def undo(request: HttpRequest, linkage_id: int) -> HttpResponse:
    user, linkage = acting_user(request), viewed_linkage(request, linkage_id)
    require(user, "decisions.add_decision")
    named = BatchForm(request.GET)
    if not named.is_valid():
        return redirect("linkage-bulk", linkage.pk)
    batch: UUID = named.cleaned_data["batch"]
    return form_page(
        request,
        forms.Form(request.POST or None),
        lambda: services.undo_batch(user, linkage, batch).get_absolute_url(),
        _("Undo this batch?"),
        intro=_("Its links become undecided again. The sample’s answers and every decision made since are kept."),
        button=_("Undo the batch"),
    )


def _named(linkage: Linkage, key: int) -> Acceptance:
    acceptance = selectors.open_acceptance(linkage)
    if acceptance is None or acceptance.pk != key:
        raise Conflict(gettext_noop("Someone has already accepted or discarded these links."))
    return acceptance


def _post(request: HttpRequest, linkage: Linkage) -> HttpResponse:
    user = acting_user(request)

    def draw(threshold: int, sample_size: int) -> HttpResponse:
        services.draw_sample(user, linkage, threshold, sample_size)
        return redirect("bulk-sample", linkage.pk)

    def conclude(acceptance: int, right: int | None) -> HttpResponse:
        if right is not None:
            return redirect(services.accept_rest(user, _named(linkage, acceptance), right))
        services.discard_sample(user, _named(linkage, acceptance))
        return redirect(request.path)

    return act_on(request, ResultForm, conclude) if "acceptance" in request.POST else act_on(request, DrawForm, draw)


def _choosing(linkage: Linkage) -> dict[str, Any]:
    counts = selectors.histogram(linkage)
    from_here_up = list(accumulate(reversed(counts.values())))[::-1]
    # Most links are in the last bar, which on a linear scale would flatten the others.
    tallest = sqrt(max(*counts.values(), 1))
    bars = [
        {"percent": percent, "count": count, "above": above, "height": round(100 * sqrt(count) / tallest)}
        for (percent, count), above in zip(counts.items(), from_here_up, strict=True)
    ]
    threshold = max((bar["percent"] for bar in bars if bar["above"] and bar["percent"] <= USUAL_THRESHOLD), default=0)
    return {"bars": bars, "threshold": threshold, "sample_sizes": services.SAMPLE_SIZES}


def _checking(acceptance: Acceptance) -> dict[str, Any]:
    checked = selectors.sample(acceptance).filter(checked=True).count()
    found = selectors.audit(acceptance) if checked == acceptance.sample_size and not acceptance.under_way else None
    return {"checked": checked, "audit": found, "worrying": found and found.interval and found.interval.low < WORRYING}
