from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from linkserver.accounts.permissions import acting_user, require
from linkserver.dashboard.next_steps import next_steps
from linkserver.dashboard.services import link_sample
from linkserver.datasets.models import Dataset
from linkserver.jobs.kinds import kind_of
from linkserver.jobs.models import ACTIVE, Job
from linkserver.linking.models import Linkage
from linkserver.linking.tally import Tally
from linkserver.web.pages import page

SHOWN = 6


def home(request: HttpRequest) -> HttpResponse:
    """The template shows each list only to those who may view it.

    While jobs are under way the page asks for their list again, and is loaded anew once the last has ended.
    """
    active = Job.objects.filter(status__in=ACTIVE).order_by("pk")[:SHOWN]
    jobs = [(job, kind_of(job).title, kind_of(job).stage_title(job.stages[job.stage])) for job in active]
    if "HX-Request" in request.headers:
        if not jobs:
            return HttpResponse(headers={"HX-Refresh": "true"})
        return render(request, "dashboard/jobs.html", {"jobs": jobs})
    return page(
        request,
        "dashboard/home.html",
        _("Home"),
        next_steps=list(next_steps(acting_user(request))),
        linkages=Linkage.objects.select_related("left", "right").order_by("-pk")[:SHOWN],
        datasets=list(Dataset.objects.order_by("-pk")[:SHOWN]),
        jobs=jobs,
    )


def progress(request: HttpRequest, linkage_id: int) -> HttpResponse:
    """Counting takes a while in a large linkage, so the home page does not wait for it."""
    require(acting_user(request), "linking.view_linkage")
    linkage = get_object_or_404(Linkage.objects.select_related("left", "right"), pk=linkage_id)
    job = linkage.runs.select_related("job").only("job", "linkage").latest("pk").job
    return render(request, "dashboard/progress.html", {"linkage": linkage, "tally": Tally(linkage), "job": job})


@require_POST
def sample(request: HttpRequest) -> HttpResponse:
    return redirect(link_sample(acting_user(request)))
