from django.contrib import admin
from django.utils.formats import localize
from django.utils.text import Truncator
from django.utils.timezone import localtime
from django.utils.translation import gettext_lazy as _

from linkserver.decisions.models import Decision
from linkserver.web.pages import ReadOnlyAdmin


@admin.register(Decision)
class DecisionAdmin(ReadOnlyAdmin):
    list_display = ("when", "record", "verdict", "candidate", "who", "batch_kind")
    fields = (*list_display, "note")
    list_select_related = ("left", "right", "left_dataset", "right_dataset", "user")
    list_filter = ("verdict", "batch_kind")
    search_fields = ("left__source_id__exact", "right__source_id__exact")

    @admin.display(description=_("decided"), ordering="created_at")
    def when(self, decision: Decision) -> str:
        return localize(localtime(decision.decided_at))

    @admin.display(description=_("user"))
    def who(self, decision: Decision) -> str:
        if not decision.original_time:
            return decision.decided_by
        return _("%(name)s (imported by %(user)s)") % {"name": decision.decided_by, "user": decision.user}

    @admin.display(description=_("record"))
    def record(self, decision: Decision) -> str:
        return f"{Truncator(decision.left.heading(decision.left_dataset)).chars(50)} ({decision.left})"

    @admin.display(description=_("candidate"))
    def candidate(self, decision: Decision) -> str:
        if decision.right is None:
            return decision.right_dataset.name
        return f"{Truncator(decision.right.heading(decision.right_dataset)).chars(50)} ({decision.right})"
