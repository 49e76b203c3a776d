from typing import Any

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from linkserver.accounts.permissions import acting_user, require
from linkserver.database import among
from linkserver.datasets.models import Dataset
from linkserver.datasets.paging import record_page, search_words
from linkserver.datasets.searching import MOST_NAMED
from linkserver.linking.counts import counts_of
from linkserver.linking.forms import LinkageForm
from linkserver.linking.models import Linkage
from linkserver.linking.overview import overview
from linkserver.linking.services import run_again, start_linkage
from linkserver.linking.tally import Tally
from linkserver.web.pages import ServiceAdmin, form_page, page


def _likely_datasets(left: str | None) -> dict[str, str | None]:
    """The last two to be uploaded, in that order."""
    newest = [str(key) for key in Dataset.objects.order_by("-pk").values_list("pk", flat=True)[:2]]
    left = left or next(reversed(newest), None)
    return {"left": left, "right": next((key for key in newest if key != left), None)}


@admin.register(Linkage)
class LinkageAdmin(ServiceAdmin):
    list_display = ("__str__", "created_at")
    list_select_related = ("left", "right")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        user = acting_user(request)
        require(user, "linking.add_linkage")

        def start(left: Dataset, right: Dataset | None, **chosen: Any) -> str:
            return start_linkage(user, left, right, chosen)[1].get_absolute_url()

        form = LinkageForm(request.POST or None, initial=_likely_datasets(request.GET.get("left")))
        return form_page(request, form, start, _("Start a linkage"), button=_("Start"))

    def show(self, request: HttpRequest, row: Linkage) -> HttpResponse:
        if request.method == "POST":
            return redirect(run_again(acting_user(request), row))
        job = row.runs.defer("labels").latest("pk").job
        if row.run_id is None and job.active:
            return redirect(job)
        tally, records = Tally(row), row.left.records.current()
        if outdated := "outdated" in request.GET:
            records = row.left.records.filter(pk__in=tally.in_doubt)
        if without_candidates := "without_candidates" in request.GET:
            alone = row.without_candidates.values("record")
            # Left to itself, PostgreSQL would search every record's text until it had found a page of these.
            few_searched = search_words(request.GET) and counts_of(row)["without_candidates"] <= MOST_NAMED
            records = records.filter(among("pk", alone) if few_searched else Q(pk__in=alone))
        listed = record_page(request, row.left, records)
        return page(
            request,
            "linking/linkage.html",
            row,
            linkage=row,
            job=job,
            tally=tally,
            outdated=outdated,
            listed=listed,
            lines=overview(row, listed.records),
            without_candidates=without_candidates,
        )
