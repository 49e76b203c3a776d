from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.text import Truncator

from linkserver.accounts.permissions import acting_user, require
from linkserver.clusters.selectors import groups_of
from linkserver.datasets.models import Record
from linkserver.records.selectors import collections, decisions_on, linkages_of
from linkserver.web.pages import page

DECISIONS_PER_PAGE = 20


def record(request: HttpRequest, record_id: int) -> HttpResponse:
    user = acting_user(request)
    require(user, "datasets.view_dataset")
    shown = get_object_or_404(Record.objects.select_related("dataset"), pk=record_id)
    linkages = linkages_of(shown.dataset)
    deduplication = next((linkage for linkage in reversed(linkages) if linkage.right is None), None)
    return page(
        request,
        "records/record.html",
        Truncator(shown.heading(shown.dataset)).chars(80),
        record=shown,
        collections=collections(shown, linkages),
        deduplication=deduplication,
        cluster=deduplication and next(iter(groups_of(deduplication, [shown.pk])), None),
        decisions=Paginator(decisions_on(shown), DECISIONS_PER_PAGE).get_page(request.GET.get("page")),
    )
