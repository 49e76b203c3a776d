from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from linkage_core.errors import InputError
from linkserver.accounts.permissions import acting_user
from linkserver.jobs.kinds import kind_of
from linkserver.jobs.models import Job, Status
from linkserver.jobs.progress import minutes_left, steps
from linkserver.jobs.retrying import may_retry, retry_job
from linkserver.jobs.services import cancel_job, may_cancel
from linkserver.web.errors import translated
from linkserver.web.pages import ReadOnlyAdmin, leave_for, page


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    list_display = ("subject", "work", "state", "created_by", "created_at")
    list_select_related = ("created_by",)
    list_filter = ("status",)

    @admin.display(description=_("work"))
    def work(self, job: Job) -> str:
        return str(kind_of(job).title)

    @admin.display(description=_("status"))
    def state(self, job: Job) -> str:
        return render_to_string("jobs/status.html", {"job": job})

    def show(self, request: HttpRequest, row: Job) -> HttpResponse:
        user, kind = acting_user(request), kind_of(row)
        if "retry" in request.POST:
            try:
                return redirect(retry_job(user, row))
            except InputError as error:
                messages.warning(request, translated(error))
                return redirect(row)
        if request.method == "POST":
            cancel_job(user, row)
            return redirect(row)
        url = kind.url() if user.has_perm(kind.result_permission) else None
        result = url if row.status == Status.SUCCEEDED else None
        if "HX-Request" in request.headers and not row.active:
            return leave_for(request, result or row)
        return page(
            request,
            "jobs/job.html",
            f"{kind.title}: {row}",
            job=row,
            stage=kind.stage_title(row.stages[row.stage]),
            waits_for=[other for other in row.waits_for.all() if other.active],
            steps=steps(row),
            minutes_left=minutes_left(row),
            may_retry=may_retry(user, row),
            result=result,
            onward=url if result or may_cancel(user, row) else None,
            may_cancel=may_cancel(user, row),
        )
