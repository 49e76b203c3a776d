from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.decorators import action

from linkserver.accounts.permissions import acting_user
from linkserver.vocabulary.models import Artist, GlossaryTerm
from linkserver.vocabulary.services import delete_entries, import_artists, import_glossary
from linkserver.web.importing import import_page
from linkserver.web.pages import Explained, page


class ListAdmin(Explained, ModelAdmin):
    actions = ("delete_selected",)
    actions_list = ("upload",)

    @admin.action(description=_("Delete the selected entries"), permissions=["delete"])
    def delete_selected(self, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponse | None:
        """Django's own asks with a field for every row, which fails for an upload of thousands."""
        if "sure" not in request.POST:
            title = _("Entries to delete: %(count)s") % {"count": rows.count()}
            return page(request, "vocabulary/delete.html", title, asked=list(request.POST.lists()))
        self.message_user(
            request, _("Entries deleted: %(count)s.") % {"count": delete_entries(acting_user(request), rows)}
        )
        return None


@admin.register(Artist)
class ArtistAdmin(ListAdmin):
    explanation = _("Names that belong to one artist. Every linkage uses this list, from its next run on.")
    list_display = ("name", "generation", "other_names")
    search_fields = ("name", "aliases")
    ordering = ("name", "generation")

    @admin.display(description=_("other names"))
    def other_names(self, artist: Artist) -> str:
        return "; ".join(artist.aliases.splitlines())

    @action(description=_("Upload a list"), permissions=["add", "change"], icon="upload")
    def upload(self, request: HttpRequest) -> HttpResponse:
        help_text = _(
            "A CSV file with one artist per row and columns such as “japanese”, “english”, “aliases” and "
            "“generation”. Put “;” between aliases. Artists who are listed already keep their names."
        )
        return import_page(self, request, import_artists, _("Upload an authority list"), help_text)


@admin.register(GlossaryTerm)
class GlossaryTermAdmin(ListAdmin):
    explanation = _("Translations that you have confirmed or ruled out. Every linkage uses them, from its next run on.")
    list_display = ("japanese", "english", "correct")
    list_filter = ("correct",)
    search_fields = ("japanese", "english")
    ordering = ("-id",)

    @action(description=_("Upload a glossary"), permissions=["add"], icon="upload")
    def upload(self, request: HttpRequest) -> HttpResponse:
        help_text = _("A CSV file with a Japanese term and its English on each row.")
        return import_page(self, request, import_glossary, _("Upload a glossary"), help_text)
