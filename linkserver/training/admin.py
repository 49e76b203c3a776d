from typing import Any

from django import forms
from django.contrib import admin
from django.core.files import File
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action
from unfold.widgets import UnfoldAdminSelectWidget

from linkserver.accounts.permissions import acting_user, require
from linkserver.database import to_json
from linkserver.jobs.products import delete_product
from linkserver.training import services
from linkserver.training.editor import editor_page
from linkserver.training.models import LANGUAGES, AnnotatedAlignment, TrainedModel
from linkserver.training.selectors import alignment_lines
from linkserver.web.fields import file_field, name_field, row_field
from linkserver.web.files import download
from linkserver.web.importing import import_page
from linkserver.web.pages import Explained, ServiceAdmin, form_page, page

FEATURES_SHOWN = 30


class TrainingForm(forms.Form):
    name = name_field(_("Leave it empty to use the date and time."))
    crosses_languages = forms.TypedChoiceField(
        label=_("For records in"), choices=LANGUAGES, coerce="True".__eq__, widget=UnfoldAdminSelectWidget
    )
    current = row_field(TrainedModel.objects.defer("crf"), _("Compare it with"), none=_("The one that comes built in"))


class ModelFileForm(forms.Form):
    file = file_field(_("File"), _("A JSON file that linkserver exported."))
    name = name_field()


@admin.register(AnnotatedAlignment)
class AnnotatedAlignmentAdmin(Explained, ServiceAdmin):
    explanation = _(
        "Examples of which words say the same, for training alignment models. "
        "Save one with “Correct the alignment” while you review, or upload a file."
    )
    list_display = ("__str__", "crosses_languages", "user", "saved_at")
    list_select_related = ("user",)
    list_filter = ("crosses_languages",)
    actions_list = ("export",)
    delete = staticmethod(services.delete_alignment)
    deletion_warning = _("Models that have learned from it stay as they are.")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        require(acting_user(request), "training.add_annotatedalignment")
        example = '{"left": {"title": "夜の雪"}, "right": {"title": "Night Snow"}, "terms": [["雪", "Snow"]]}'
        help_text = _("One alignment per line, as JSON: %(example)s") % {"example": example}
        return import_page(self, request, services.import_alignments, _("Upload annotated alignments"), help_text)

    def show(self, request: HttpRequest, row: AnnotatedAlignment) -> HttpResponse:
        return editor_page(request, row.annotated, reverse("admin:training_annotatedalignment_changelist"), saved=row)

    @action(description=_("Export"), permissions=["view"], icon="download")
    def export(self, request: HttpRequest) -> HttpResponseBase:
        return download("alignments", "jsonl", alignment_lines())


@admin.register(TrainedModel)
class TrainedModelAdmin(Explained, ServiceAdmin):
    explanation = _(
        "linkserver comes with its own models. Train one on your annotated alignments if those align your records "
        "badly, and choose it in a linkage’s settings."
    )
    list_display = ("name", "crosses_languages", "created_at")
    actions_list = ("upload",)
    delete = staticmethod(delete_product)
    deletion_warning = _("The annotated alignments are kept.")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        user = acting_user(request)
        require(user, "training.add_trainedmodel")
        rows = AnnotatedAlignment.objects
        across, within = (rows.filter(crosses_languages=crosses).count() for crosses in (True, False))
        intro = _(
            "The model starts from the one that comes with linkserver and learns from your annotated alignments: "
            "%(across)s between Japanese and English, and %(within)s in one language."
        ) % {"across": across, "within": within}

        def train(name: str, crosses_languages: bool, current: TrainedModel | None) -> str:
            return services.train_model(user, name, crosses_languages, current).get_absolute_url()

        form = TrainingForm(request.POST or None, initial={"crosses_languages": across >= within})
        return form_page(request, form, train, _("Train an alignment model"), intro=intro, button=_("Start"))

    @action(description=_("Import a model"), permissions=["add"], icon="upload")
    def upload(self, request: HttpRequest) -> HttpResponse:
        def read(name: str, file: File) -> str:
            return services.import_model(acting_user(request), name, file).get_absolute_url()

        form = ModelFileForm(request.POST or None, request.FILES or None)
        return form_page(request, form, read, _("Import a model"), button=_("Upload"))

    def show(self, request: HttpRequest, row: TrainedModel) -> Any:
        if "download" in request.GET:
            return download(row.name, "json", [to_json(row.crf).encode()])
        from linkage_core.evaluation.held_out import FEWEST

        heaviest = sorted(row.crf["features"], key=lambda feature: -abs(feature[-1]))[:FEATURES_SHOWN]
        return page(request, "training/model.html", row, model=row, features=heaviest, fewest=FEWEST)
