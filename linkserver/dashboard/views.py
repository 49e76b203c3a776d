from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from linkserver.accounts.permissions import acting_user
from linkserver.dashboard.services import link_sample
from linkserver.datasets.models import Dataset
from linkserver.jobs.models import ACTIVE, Job
from linkserver.linking.models import Linkage
from linkserver.linking.selectors import Tally
from linkserver.web.pages import page

SHOWN = 6


def home(request: HttpRequest) -> HttpResponse:
    """The template shows each list only to those who may view it."""
    linkages = Linkage.objects.select_related("left", "right").order_by("-pk")[:SHOWN]
    return page(
        request,
        "dashboard/home.html",
        _("Home"),
        linkages=[(linkage, Tally(linkage)) for linkage in linkages],
        datasets=list(Dataset.objects.order_by("-pk")[:SHOWN]),
        jobs=Job.objects.filter(status__in=ACTIVE).order_by("pk")[:SHOWN],
    )


@require_POST
def sample(request: HttpRequest) -> HttpResponse:
    return redirect(link_sample(acting_user(request)))
