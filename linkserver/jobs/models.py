from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from linkserver.blobs.models import Blob
from linkserver.database import ExactJSONField


class Status(models.TextChoices):
    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Running")
    SUCCEEDED = "succeeded", _("Finished")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


ACTIVE = (Status.QUEUED, Status.RUNNING)
PREPARE = "prepare"  # every job's first stage, which plans the others


class Job(models.Model):
    kind = models.CharField(max_length=50)  # a registered JobKind's name
    subject = models.CharField(_("subject"))  # what it works on, in the user's words
    arguments = models.JSONField(default=dict)
    waits_for = models.ManyToManyField("self", symmetrical=False, related_name="+")
    not_before = models.DateTimeField(null=True)
    status = models.CharField(_("status"), choices=Status, default=Status.QUEUED)
    stages = models.JSONField(default=list)  # their names, in order
    stage = models.IntegerField(default=0)  # the position of the one under way
    progress = models.FloatField(_("progress"), default=0)
    # A message is translated when it is read, into the reader's language.
    error_template = models.TextField(blank=True)
    error_values = ExactJSONField(default=dict)
    crashed = models.BooleanField(default=False)  # our fault, as opposed to the input's
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, verbose_name=_("started by"))
    created_at = models.DateTimeField(_("started"), auto_now_add=True)
    ended_at = models.DateTimeField(_("ended"), null=True)

    class Meta:
        verbose_name = _("job")
        verbose_name_plural = _("jobs")
        indexes = (models.Index(fields=["id"], condition=models.Q(status__in=ACTIVE), name="active_jobs"),)
        constraints = (
            models.CheckConstraint(condition=models.Q(progress__range=(0, 1)), name="progress_is_a_fraction"),
        )

    def __str__(self) -> str:
        return self.subject

    def get_absolute_url(self) -> str:
        return reverse("admin:jobs_job_change", args=[self.pk])

    @property
    def active(self) -> bool:
        return self.status in ACTIVE

    @property
    def error(self) -> str:
        return gettext(self.error_template) % self.error_values if self.error_template else ""


class ChunkQuerySet(models.QuerySet["Chunk"]):
    def due(self) -> "ChunkQuerySet":
        """Those that should be with a worker now."""
        unfinished = self.filter(finished_at=None, job__status__in=ACTIVE, stage=models.F("job__stage"))
        return unfinished.exclude(job__waits_for__status__in=ACTIVE).exclude(job__not_before__gt=Now())

    def excuse(self, attempt: int | None = None) -> None:
        """Note that an attempt, by default the latest, was cut short through no fault of the input's."""
        bit = models.Value(1).bitleftshift(attempt or models.F("attempt"))
        self.update(excused=models.F("excused").bitor(bit))


class Chunk(models.Model):
    """The unit that one worker takes, and that is done again if the worker dies."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks", db_index=False)
    stage = models.IntegerField()  # a position in the job's stages
    number = models.IntegerField()
    attempt = models.IntegerField(default=0)
    excused = models.IntegerField(db_default=0)  # a bit for each attempt, since several processes may excuse the same
    sent_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)  # set from a claim until the reaper gives it up
    finished_at = models.DateTimeField(null=True)
    output = models.OneToOneField(Blob, models.SET_NULL, null=True, related_name="chunk")

    objects = ChunkQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = (models.UniqueConstraint(fields=["job", "stage", "number"], name="one_chunk_per_number"),)


class LogEntry(models.Model):
    job = models.ForeignKey(Job, models.CASCADE, related_name="log")
    created_at = models.DateTimeField(auto_now_add=True)
    template = models.TextField()
    values = ExactJSONField(default=dict)

    class Meta:
        default_permissions = ()
        ordering = ("id",)

    def __str__(self) -> str:
        return gettext(self.template) % self.values
