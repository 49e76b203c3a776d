from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from linkage_core.evaluation.ranking import DEPTHS
from linkserver.evaluation.models import Evaluation
from linkserver.evaluation.services import delete_evaluation
from linkserver.linking.configuration import METHOD_TITLES
from linkserver.web.pages import ServiceAdmin, page

TITLES = METHOD_TITLES | {
    "similarity": _("The most similar false pairs"),
    "random": _("A random half of twice as many"),
}


@admin.register(Evaluation)
class EvaluationAdmin(ServiceAdmin):
    list_display = ("name", "created_at")
    delete = staticmethod(delete_evaluation)
    deletion_warning = _("The linkage is not changed.")

    def has_add_permission(self, request: HttpRequest) -> bool:
        """One is started from its linkage's page."""
        return False

    def show(self, request: HttpRequest, row: Evaluation) -> HttpResponse:
        if "chart" in request.GET:
            return HttpResponse(row.chart, "image/svg+xml")
        lines = [
            line
            | {"title": TITLES[line["name"]]}
            | ({"problem": gettext(line["problem"]) % line["values"]} if "problem" in line else {})
            for line in row.results
        ]
        context = {"evaluation": row, "linkage": row.linkage, "lines": lines, "depths": DEPTHS}
        return page(request, f"evaluation/{row.measure}.html", row.linkage, **context)
