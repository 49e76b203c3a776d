from collections.abc import Iterable
from datetime import datetime

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from linkserver.datasets.models import Dataset, Record


class Verdict(models.TextChoices):
    ACCEPT = "accept", _("Accepted")
    REJECT = "reject", _("Rejected")
    RELATED = "related", _("Related")
    NO_PARTNER = "no_partner", _("No partner")
    UNDO = "undo", _("Undone")


# Of these two, the newer overrules the older.
CONTRARY: dict[str, Verdict] = {Verdict.ACCEPT: Verdict.NO_PARTNER, Verdict.NO_PARTNER: Verdict.ACCEPT}


class BatchKind(models.TextChoices):
    BULK = "bulk", _("In bulk")
    SPLIT = "split", _("Cluster split")
    MERGE = "merge", _("Clusters merged")
    UNDO = "undo", _("Batch undone")


class Decision(models.Model):
    """What someone said of two records, or of one record and a whole dataset.

    Triggers refuse any change to it, and its deletion unless one of its datasets is deleted with it.
    """

    left = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", verbose_name=_("record"))
    right = models.ForeignKey(Record, models.DO_NOTHING, null=True, related_name="+", verbose_name=_("candidate"))
    left_dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+")
    right_dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+")
    verdict = models.CharField(_("verdict"), choices=Verdict)
    note = models.TextField(_("note"), blank=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, verbose_name=_("user"))
    created_at = models.DateTimeField(_("decided"), auto_now_add=True)
    # What the file said, if `user` imported it. A file cannot speak in a user's name, so these are kept apart.
    original_user = models.CharField(blank=True, default="")
    original_time = models.DateTimeField(null=True)
    # Shared by the decisions that one action made, which neither train nor evaluate a model.
    # A UUID stays the same when they are taken to another server.
    batch = models.UUIDField(null=True)
    batch_kind = models.CharField(_("batch"), choices=BatchKind, blank=True, default="", db_default="")

    class Meta:
        verbose_name = _("decision")
        verbose_name_plural = _("decisions")
        default_permissions = ("add", "view")
        constraints = (
            models.CheckConstraint(
                condition=Q(verdict=Verdict.UNDO)
                | Q(verdict=Verdict.NO_PARTNER, right=None)
                | Q(verdict__in=[Verdict.ACCEPT, Verdict.REJECT, Verdict.RELATED], right__isnull=False),
                name="verdict_fits_its_records",
            ),
            models.CheckConstraint(
                condition=Q(batch=None, batch_kind="") | Q(batch__isnull=False, batch_kind__in=BatchKind.values),
                name="a_batch_has_a_kind",
            ),
        )
        indexes = (
            models.Index(fields=["batch", "id"], condition=Q(batch__isnull=False), name="batches"),
            models.Index(fields=["created_at"], name="decisions_by_time"),
            models.Index(fields=["verdict"], name="decisions_by_verdict"),
            models.Index(fields=["batch_kind", "batch", "left_dataset", "right_dataset", "id"], name="batches_by_kind"),
        )

    def __str__(self) -> str:
        return self.get_verdict_display()

    @property
    def decided_by(self) -> str:
        return self.original_user or self.user.get_username()

    @property
    def decided_at(self) -> datetime:
        return self.original_time or self.created_at

    @property
    def in_bulk(self) -> bool:
        return self.batch_kind == BatchKind.BULK


BETWEEN = "record_dataset", "partner_dataset"


class Standing(models.Model):
    """The latest decision on a record and a partner, or with no partner on a record and a dataset.

    A pair has a row from each side, so that any linkage of the two datasets reads it the same way.
    """

    record = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", db_index=False)
    partner = models.ForeignKey(Record, models.DO_NOTHING, null=True, related_name="+")
    record_dataset = models.ForeignKey(Dataset, models.DO_NOTHING, related_name="+", db_index=False)
    partner_dataset = models.ForeignKey(Dataset, models.DO_NOTHING, related_name="+", db_index=False)
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="+")
    verdict = models.CharField(choices=Verdict)
    outdated = models.BooleanField(db_default=False)  # a newer export has since changed or dropped one of its records

    class Meta:
        default_permissions = ()
        indexes = (
            models.Index(fields=[*BETWEEN, "decision"], name="standings_by_age"),
            models.Index(fields=["verdict", *BETWEEN, "record"], name="standings_by_verdict"),
            models.Index(fields=[*BETWEEN, "record"], condition=Q(outdated=True), name="outdated_standings"),
        )
        constraints = (
            models.UniqueConstraint(
                fields=["record", "partner_dataset", "partner"], nulls_distinct=False, name="one_standing_per_pair"
            ),
        )

    @classmethod
    def of(cls, decision: Decision, outdated: bool = False) -> list["Standing"]:
        """The unsaved rows that put a decision in force."""
        ends = (decision.left_id, decision.left_dataset_id), (decision.right_id, decision.right_dataset_id)
        return [
            cls(
                record_id=record,
                record_dataset_id=own,
                partner_id=partner,
                partner_dataset_id=other,
                decision=decision,
                verdict=decision.verdict,
                outdated=outdated,
            )
            for (record, own), (partner, other) in (ends, ends[::-1])
            if record
        ]

    @staticmethod
    def save_all(rows: Iterable["Standing"]) -> None:
        Standing.objects.bulk_create(
            rows,
            2000,
            update_conflicts=True,
            unique_fields=["record", "partner_dataset", "partner"],
            update_fields=["decision", "verdict", "outdated"],
        )
