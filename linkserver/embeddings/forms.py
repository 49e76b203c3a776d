from typing import Any

from django import forms
from django.apps import apps
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from linkage_core.embeddings.skip_gram_settings import LIMITS, SkipGram
from linkserver.embeddings.models import Corpus, Vectors
from linkserver.web.fields import file_field, name_field, row_field, tick_field


def _setting(name: str, label: Any, help_text: Any) -> forms.IntegerField:
    return forms.IntegerField(
        label=label,
        help_text=help_text,
        initial=getattr(SkipGram, name),
        min_value=LIMITS[name][0],
        max_value=LIMITS[name][1],
        widget=widgets.UnfoldAdminIntegerFieldWidget,
    )


def _titles() -> forms.FileField:
    return file_field(
        _("Title pairs"), _("A CSV file of titles and their translations. Evaluations leave these titles out."), False
    )


class CorpusForm(forms.Form):
    file = file_field(
        _("File"),
        _("Plain text in one language, or a Wikipedia dump (pages-articles). It may be compressed: .gz, .bz2 or .xz."),
    )
    name = name_field()


class TrainingForm(forms.Form):
    corpora = forms.ModelMultipleChoiceField(
        Corpus.objects.order_by("name"),
        label=_("Learn from"),
        help_text=_("One corpus, or several in the same language. Upload them under “Corpora” first."),
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
    )
    name = name_field(_("Leave it empty to use the corpus’s name."))
    window = _setting("window", _("Window"), _("How many words on each side count as a word’s context."))
    dimensions = _setting("dimensions", _("Dimensions"), "")
    epochs = _setting("epochs", _("Passes over the corpus"), "")
    min_count = _setting("min_count", _("Least frequency"), _("A rarer word gets no vector."))
    advanced = ("window", "dimensions", "epochs", "min_count")


class VectorFileForm(forms.Form):
    file = file_field(_("File"), _("Vectors in word2vec’s text or binary format. The file may be compressed."))
    name = name_field()


class MappingForm(forms.Form):
    source = row_field(Vectors.objects.all(), _("From the vectors"), _("Japanese, for example."))
    target = row_field(Vectors.objects.all(), _("To the vectors"), _("English, for example."))
    sentences = file_field(
        _("Parallel sentences"),
        _("A CSV file with a sentence and its translation on each row. A few hundred are enough to start."),
        False,
    )
    name = name_field(_("Leave it empty to use the vectors’ names."))
    translations = file_field(
        _("Their translations"), _("Only if the sentences are two plain texts that match line by line."), False
    )
    words = file_field(_("Word pairs"), _("A CSV file of single words and their translations."), False)
    titles = _titles()
    orthogonal = tick_field(_("Orthogonal"), _("Allow only a rotation. It often does better with few pairs."))
    advanced = ("translations", "words", "titles", "orthogonal")


class RefiningForm(forms.Form):
    # Looked up by name, since the linking app imports this one.
    linkage = row_field(
        apps.get_model("linking.Linkage").objects.exclude(right=None).select_related("left", "right"),
        _("With the links accepted in"),
        none=_("No linkage"),
    )
    titles = _titles()
    name = forms.CharField(label=_("Name"), max_length=200, widget=widgets.UnfoldAdminTextInputWidget)
