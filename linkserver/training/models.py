from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from linkage_core.alignment.annotated import Annotated, Record
from linkage_core.tables.table import Role
from linkserver.database import ExactJSONField
from linkserver.jobs.products import Product

LANGUAGES = [(True, _("Japanese and English")), (False, _("One language"))]


class AnnotatedAlignment(models.Model):
    """It holds its own copy of the two records, so it outlasts their datasets."""

    key = models.CharField(unique=True)  # of the two records: one pair has one alignment
    content = ExactJSONField()  # linkage_core's `Annotated.to_json`
    crosses_languages = models.BooleanField(_("languages"), choices=LANGUAGES)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, verbose_name=_("saved by"))
    saved_at = models.DateTimeField(_("saved"), auto_now=True)

    class Meta:
        verbose_name = _("annotated alignment")
        verbose_name_plural = _("annotated alignments")

    def __str__(self) -> str:
        return " ↔ ".join(map(_heading, self.annotated[:2]))

    def get_absolute_url(self) -> str:
        return reverse("admin:training_annotatedalignment_change", args=[self.pk])

    @property
    def annotated(self) -> Annotated:
        return Annotated.from_json(self.content)


class TrainedModel(Product):
    """A CRF. The SVM is not stored: each run fits it to the linkage's own records and decisions."""

    crf = ExactJSONField()  # linkage_core's `Crf.to_json`, which records what it was trained on
    crosses_languages = models.BooleanField(_("languages"), choices=LANGUAGES)
    learned_from = models.JSONField(null=True)  # the annotated alignments' keys; unknown for an imported model
    comparison = models.JSONField(null=True)  # linkage_core's `Comparison`, and the model that it was `against`

    class Meta:
        verbose_name = _("alignment model")
        verbose_name_plural = _("alignment models")
        default_permissions = ("add", "view", "delete")


def _heading(record: Record) -> str:
    titles = [text for column, text in record.values.items() if record.roles[column] is Role.TITLE]
    return next(filter(None, [*titles, *record.values.values()]), "")[:80]
