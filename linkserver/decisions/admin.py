from typing import Any, cast

from django.contrib import admin
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.formats import localize
from django.utils.text import Truncator, smart_split, unescape_string_literal
from django.utils.timezone import localtime
from django.utils.translation import gettext_lazy as _

from linkserver.database import among
from linkserver.datasets.models import Dataset, Record
from linkserver.decisions.models import Decision
from linkserver.web.pages import ReadOnlyAdmin


class KeysFirst(Paginator):
    """A late page passes over the earlier ones' keys alone, without looking up their records."""

    def page(self, number: int | str) -> Page:
        page, decisions = super().page(number), cast("QuerySet[Decision]", self.object_list)
        page.object_list = decisions.filter(among("pk", cast("QuerySet[Decision]", page.object_list).values("pk")))
        return page


@admin.register(Decision)
class DecisionAdmin(ReadOnlyAdmin):
    list_display = ("when", "record", "verdict", "candidate", "who", "batch_kind")
    fields = (*list_display, "note")
    list_select_related = ("left", "right", "left_dataset", "right_dataset", "user")
    list_filter = ("verdict", "batch_kind")
    search_fields = ("left__source_id__exact", "right__source_id__exact")
    paginator = KeysFirst
    show_full_result_count = False

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        """As the admin would search `search_fields`, but it finds the records first, by their own index."""
        records = Record.objects.filter(among("dataset", Dataset.objects.values("pk")))
        for word in smart_split(search_term):
            source_id = unescape_string_literal(word) if word[0] in "\"'" and word[0] == word[-1] else word
            named = records.filter(source_id=source_id).values("pk")
            queryset = queryset.filter(among("left", named) | among("right", named))
        return queryset, False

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
