from uuid import uuid4

from django.conf import settings
from django.db import models

from linkserver.datasets.models import Record
from linkserver.jobs.models import Job
from linkserver.linking.models import UNCHECKED, Linkage


class Acceptance(models.Model):
    """The links that were above a threshold when their sample was drawn. No later run changes which they are."""

    linkage = models.ForeignKey(Linkage, models.CASCADE, related_name="acceptances")
    batch = models.UUIDField(default=uuid4, unique=True)  # of its decisions
    threshold = models.IntegerField()  # percent
    version = models.IntegerField()  # the linkage's
    size = models.IntegerField(default=0)
    sample_size = models.IntegerField(default=0)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # Written when someone accepts the rest.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    low = models.IntegerField(null=True)
    high = models.IntegerField(null=True)
    finished = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        constraints = (
            models.UniqueConstraint(fields=["linkage"], condition=models.Q(finished=False), name="one_open_acceptance"),
        )

    @property
    def under_way(self) -> bool:
        return bool(self.job and self.job.active)

    @property
    def outdated(self) -> bool:
        """A newer export has replaced the records that the sample spoke for."""
        return self.version != self.linkage.version


class DrawnLink(models.Model):
    """Its `place` is random, from 1, so the first places are a random sample of them all."""

    pk = models.CompositePrimaryKey("acceptance_id", "place")
    acceptance = models.ForeignKey(Acceptance, models.CASCADE, related_name="links", **UNCHECKED)
    place = models.IntegerField()
    left = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **UNCHECKED)
    right = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **UNCHECKED)

    class Meta:
        default_permissions = ()
        indexes = (models.Index(fields=["acceptance", "left"], name="drawn_links_by_record"),)
