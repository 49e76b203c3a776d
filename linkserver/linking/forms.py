from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from linkage_core.task import Settings
from linkserver.datasets.models import Dataset
from linkserver.embeddings.models import Mapping
from linkserver.linking.configuration import MAX_TOP, METHOD_TITLES
from linkserver.training.models import TrainedModel
from linkserver.web.fields import row_field, text_field


def _number(name: str, label: Any, help_text: Any = "") -> forms.FloatField:
    widget = widgets.UnfoldAdminDecimalFieldWidget
    return forms.FloatField(
        label=label, help_text=help_text, initial=getattr(Settings, name), min_value=0, required=False, widget=widget
    )


class SettingsForm(forms.Form):
    method = forms.ChoiceField(
        label=_("Method"),
        help_text=_("The other methods are mainly for comparison. “Evaluate” measures them on your records."),
        choices=list(METHOD_TITLES.items()),
        required=False,
        widget=widgets.UnfoldAdminSelectWidget,
    )
    one_to_one = forms.TypedChoiceField(
        label=_("Partners per record"),
        choices=[("", _("Find out from the records")), (True, _("At most one")), (False, _("Any number"))],
        coerce="True".__eq__,
        required=False,
        widget=widgets.UnfoldAdminSelectWidget,
    )
    top = forms.IntegerField(
        label=_("Candidates listed per record"),
        initial=Settings.top,
        min_value=1,
        max_value=MAX_TOP,
        required=False,
        widget=widgets.UnfoldAdminIntegerFieldWidget,
    )
    model = row_field(TrainedModel.objects.defer("crf"), _("Alignment model"), none=_("The one that comes built in"))
    mapping = row_field(
        Mapping.objects.all(),
        _("Mapping of word vectors"),
        _("Without one, the word-vector method learns what it can from the titles alone."),
        none=_("None"),
    )
    encoder = text_field(
        _("Sentence encoder"),
        _(
            "A sentence-transformers model’s name or folder on the server, such as sentence-transformers/LaBSE, "
            "which the encoder method uses by default. The automatic method uses one only if you name it."
        ),
    )
    translation_column = text_field(
        _("Column of translations"),
        _("For the translation method: a column with your own translation of each title. Otherwise a dictionary does."),
    )
    alpha = _number("alpha", _("Weight of the title (α)"), _("α, β, γ and d_max are for the last three methods."))
    beta = _number("beta", _("Weight of the series (β)"))
    gamma = _number("gamma", _("Weight of the date (γ)"))
    d_max = _number("d_max", _("Years apart at which dates count as different (d_max)"))

    def clean(self) -> dict[str, Any]:
        """An empty number means the default."""
        numbers = [name for name, field in self.fields.items() if isinstance(field, forms.IntegerField)]
        return self.cleaned_data | {name: "" for name in numbers if self.cleaned_data.get(name) is None}


class DatasetField(forms.ModelChoiceField):
    def label_from_instance(self, dataset: Any) -> str:
        """Two uploads may have one name."""
        summary = render_to_string("datasets/summary.html", {"dataset": dataset})
        return f"{dataset} ({' '.join(summary.split())})"


class LinkageForm(SettingsForm):
    left = DatasetField(
        Dataset.objects.order_by("name"),
        label=_("Find partners for the records of"),
        help_text=_("You will review this collection one record at a time."),
        widget=widgets.UnfoldAdminSelectWidget,
    )
    right = DatasetField(
        Dataset.objects.order_by("name"),
        label=_("Look for them in"),
        help_text=_("To find duplicates within one collection, choose “The same dataset”."),
        empty_label=_("The same dataset (find duplicates)"),
        required=False,
        widget=widgets.UnfoldAdminSelectWidget,
    )
    advanced = tuple(SettingsForm.base_fields)
