from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from linkage_core.tables import differences
from linkserver.database import ExactJSONField
from linkserver.datasets.models import Dataset, Record
from linkserver.jobs.models import Job

COMPARING, READY, APPLYING, APPLIED = STATUSES = "comparing", "ready", "applying", "applied"
KINDS = {differences.ADDED: _("Added"), differences.CHANGED: _("Changed"), differences.REMOVED: _("Removed")}


class Reimport(models.Model):
    """A newer export of a dataset. Until it is applied, the dataset is untouched."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="reimports")
    file_name = models.CharField()
    job = models.ForeignKey(Job, models.PROTECT, related_name="+")  # the comparison, and then the application
    # What the dataset will have
    columns = ExactJSONField(default=list)
    roles = models.JSONField(default=list)
    record_count = models.IntegerField(default=0)
    layout = ExactJSONField(default=dict)
    column_changes = ExactJSONField(default=dict)  # names, under "added", "dropped" and "renamed"
    counts = models.JSONField(default=dict)  # of records, under each of KINDS and "unchanged"
    flagged = models.IntegerField(default=0)  # decisions; counted again when it is applied
    compared_at = models.DateTimeField(null=True)
    applied_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()  # the dataset's apply
        constraints = (
            models.UniqueConstraint(fields=["dataset"], condition=models.Q(applied_at=None), name="one_waiting_export"),
        )

    def __str__(self) -> str:
        return self.file_name

    def get_absolute_url(self) -> str:
        return reverse("reimport", args=[self.pk])

    @property
    def status(self) -> str:
        if self.compared_at is None:
            return COMPARING
        return APPLIED if self.applied_at else APPLYING if self.job.active else READY


class Change(models.Model):
    """What a newer export does to one record. Applying copies these rows, so what was shown is what happens."""

    reimport = models.ForeignKey(Reimport, models.CASCADE, related_name="changes", db_constraint=False, db_index=False)
    record = models.ForeignKey(Record, models.DO_NOTHING, null=True, related_name="+", db_constraint=False)
    kind = models.CharField()
    source_id = models.TextField(db_collation="C")
    cells = ExactJSONField()
    retired = models.BooleanField()
    differences = ExactJSONField()  # column, before and after
    matters = models.BooleanField()  # to the decisions on the record

    class Meta:
        default_permissions = ()
        indexes = (models.Index(fields=["reimport", "id"], name="changes_in_order"),)
