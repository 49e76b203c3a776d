from typing import Any

from django.contrib import admin
from django.core.files import File
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action

from linkserver.accounts.permissions import acting_user, require
from linkserver.blobs.storage import parts
from linkserver.embeddings import forms, services
from linkserver.embeddings.models import Corpus, Mapping, Vectors
from linkserver.web.files import download
from linkserver.web.pages import Explained, ServiceAdmin, form_page, page


@admin.register(Corpus)
class CorpusAdmin(Explained, ServiceAdmin):
    explanation = _("Texts to learn word vectors from. Only the embedding method needs them; the default does not.")
    list_display = ("name", "size", "created_at")
    list_select_related = ("blob",)
    delete = staticmethod(services.delete_file)
    deletion_warning = _("Word vectors that were trained on it are kept.")

    @admin.display(description=_("size"))
    def size(self, corpus: Corpus) -> str:
        return filesizeformat(corpus.blob.size)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        user = acting_user(request)
        require(user, "embeddings.add_corpus")

        def upload(name: str, file: File) -> str:
            return services.add_corpus(user, name, file).get_absolute_url()

        form = forms.CorpusForm(request.POST or None, request.FILES or None)
        return form_page(request, form, upload, _("Upload a corpus"), button=_("Upload"))

    def show(self, request: HttpRequest, row: Corpus) -> HttpResponse:
        return page(request, "embeddings/corpus.html", row, corpus=row)


@admin.register(Vectors)
class VectorsAdmin(Explained, ServiceAdmin):
    explanation = _("One set for each language: train it on a corpus, or upload it. A mapping then joins two sets.")
    list_display = ("name", "words", "dimensions", "created_at")
    actions_list = ("upload",)
    delete = staticmethod(services.delete_file)
    deletion_warning = _("Mappings keep their own copy of the vectors.")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        user = acting_user(request)
        require(user, "embeddings.add_vectors")

        def train(**asked: Any) -> str:
            return services.train_vectors(user, **asked).get_absolute_url()

        form = forms.TrainingForm(request.POST or None, initial={"corpora": request.GET.getlist("corpus")})
        return form_page(request, form, train, _("Train word vectors"), button=_("Start"))

    @action(description=_("Upload word vectors"), permissions=["add"], icon="upload")
    def upload(self, request: HttpRequest) -> HttpResponse:
        def load(name: str, file: File) -> str:
            return services.load_vectors(acting_user(request), name, file).get_absolute_url()

        form = forms.VectorFileForm(request.POST or None, request.FILES or None)
        return form_page(request, form, load, _("Upload word vectors"), button=_("Upload"))

    def show(self, request: HttpRequest, row: Vectors) -> HttpResponse:
        return page(request, "embeddings/vectors.html", row, vectors=row)


@admin.register(Mapping)
class MappingAdmin(Explained, ServiceAdmin):
    explanation = _("A mapping joins two languages’ word vectors. Choose one in a linkage’s settings.")
    list_display = ("name", "pairs", "created_at")
    delete = staticmethod(services.delete_file)
    deletion_warning = _("The word vectors are kept.")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        user = acting_user(request)
        require(user, "embeddings.add_mapping")

        def fit(**asked: Any) -> str:
            return services.fit_mapping(user, **asked).get_absolute_url()

        form = forms.MappingForm(request.POST or None, request.FILES or None)
        return form_page(request, form, fit, _("Fit a mapping"), button=_("Start"))

    def show(self, request: HttpRequest, row: Mapping) -> Any:
        if "download" in request.GET:
            return download(row.name, "npz", parts(row.blob))
        if "refine" in request.GET:
            return self._refine(request, row)
        return page(request, "embeddings/mapping.html", row, mapping=row)

    def _refine(self, request: HttpRequest, mapping: Mapping) -> HttpResponse:
        user = acting_user(request)
        require(user, "embeddings.add_mapping")
        require(user, "linking.view_linkage")

        def refine(name: str, linkage: Any, titles: File | None) -> str:
            datasets = [linkage.left, linkage.right] if linkage else []
            return services.refine_mapping(user, name, mapping, datasets, titles).get_absolute_url()

        name = _("%(name)s, refined") % {"name": mapping.name[:180]}
        form = forms.RefiningForm(request.POST or None, request.FILES or None, initial={"name": name})
        intro = _(
            "This makes a new mapping from the same pairs and the ones you add. Choose it in a linkage’s settings."
        )
        return form_page(request, form, refine, _("Refine a mapping"), intro=intro, button=_("Start"))
