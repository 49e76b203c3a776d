from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.decorators import action

from linkserver.vocabulary.models import Artist, GlossaryTerm
from linkserver.vocabulary.services import import_artists, import_glossary
from linkserver.web.importing import import_page
from linkserver.web.pages import Explained


@admin.register(Artist)
class ArtistAdmin(Explained, ModelAdmin):
    explanation = _("Names that belong to one artist. Every linkage uses this list, from its next run on.")
    list_display = ("name", "generation", "other_names")
    search_fields = ("name", "aliases")
    ordering = ("name", "generation")
    actions_list = ("upload",)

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
class GlossaryTermAdmin(Explained, ModelAdmin):
    explanation = _("Translations that you have confirmed or ruled out. Every linkage uses them, from its next run on.")
    list_display = ("japanese", "english", "correct")
    list_filter = ("correct",)
    search_fields = ("japanese", "english")
    ordering = ("-id",)
    actions_list = ("upload",)

    @action(description=_("Upload a glossary"), permissions=["add"], icon="upload")
    def upload(self, request: HttpRequest) -> HttpResponse:
        help_text = _("A CSV file with a Japanese term and its English on each row.")
        return import_page(self, request, import_glossary, _("Upload a glossary"), help_text)
