from functools import cached_property
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from linkage_core.evidence import AlignedTerms
from linkserver.database import ExactJSONField
from linkserver.datasets.models import Dataset, Record
from linkserver.embeddings.models import Mapping
from linkserver.jobs.models import Job
from linkserver.linking.evidence import unpack
from linkserver.training.models import TrainedModel

# For the tables that COPY fills: checking each row's keys would take longer than loading it, and every index counts.
UNCHECKED: dict[str, Any] = {"db_constraint": False, "db_index": False}
# Most candidates are less likely than this, and indexing their probabilities would slow storing by a quarter or more.
PLAUSIBLE = 0.1
EVEN = 0.5
AGAINST_THE_ODDS = models.Q(match=True, probability__lt=EVEN) | models.Q(match=False, probability__gte=EVEN)


class Linkage(models.Model):
    """Two datasets to link, or one to deduplicate. Its row's lock orders its runs and its decisions."""

    left = models.ForeignKey(Dataset, models.CASCADE, related_name="linkages_as_left")
    right = models.ForeignKey(Dataset, models.CASCADE, null=True, related_name="linkages_as_right")
    settings = models.JSONField(default=dict)  # the fields of linkage_core's Settings that differ from the defaults
    model = models.ForeignKey(TrainedModel, models.PROTECT, null=True, related_name="+")
    mapping = models.ForeignKey(Mapping, models.PROTECT, null=True, related_name="+")
    last_cluster = models.IntegerField(default=0)  # the highest number given so far; none is given twice
    regrouped_at = models.DateTimeField(null=True)  # when staff last split or merged clusters
    run = models.ForeignKey("Run", models.SET_NULL, null=True, related_name="+")  # the one that users see
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("linkage")
        verbose_name_plural = _("linkages")
        constraints = (models.CheckConstraint(condition=~models.Q(left=models.F("right")), name="two_datasets_differ"),)

    def __str__(self) -> str:
        if self.right is None:
            return gettext("Duplicates in %(dataset)s") % {"dataset": self.left}
        return f"{self.left} → {self.right}"

    def get_absolute_url(self) -> str:
        return reverse("admin:linking_linkage_change", args=[self.pk])

    @property
    def other(self) -> Dataset:
        """The dataset that holds the candidates."""
        return self.right or self.left

    @property
    def scores(self) -> models.QuerySet["Score"]:
        """Of the visible run."""
        return Score.objects.filter(run=self.run_id or 0)

    @property
    def without_candidates(self) -> models.QuerySet["NoCandidate"]:
        return NoCandidate.objects.filter(run=self.run_id or 0)

    @property
    def aligns(self) -> bool:
        """Whether its method uses a CRF. The others compare whole cells."""
        return self.settings.get("method", "auto") in ("auto", "crf-svm")

    @property
    def version(self) -> int:
        """It rises whenever either dataset takes in a newer export."""
        return self.left.version + self.other.version

    @cached_property
    def current_runs(self) -> set[int]:
        """The runs that read the records as they are now."""
        return set(self.runs.filter(version=self.version).values_list("pk", flat=True))


class Run(models.Model):
    """One pass of the pipeline. Nobody sees its scores until the linkage points at it."""

    linkage = models.ForeignKey(Linkage, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    # Written when the job starts, so that all of its chunks work from the same.
    settings = models.JSONField(null=True)
    knowledge = ExactJSONField(null=True)  # it may be large, and is dropped when the job ends
    labels = ExactJSONField(null=True)
    version = models.IntegerField(default=0)  # the linkage's
    fingerprint = models.CharField(blank=True)  # of all but the records that the stages without labels depend on
    features_job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")  # holds those stages' outputs
    amended = models.BooleanField(db_default=False)  # some records have changed since then
    started_at = models.DateTimeField(null=True)
    published_at = models.DateTimeField(null=True)
    counts = models.JSONField(null=True)  # see `counts`
    kept_until = models.DateTimeField(null=True)  # once replaced, for those who are still reading it

    class Meta:
        default_permissions = ()


class Link(models.Model):
    """One pair in one linkage. Its id outlasts the runs."""

    linkage = models.ForeignKey(Linkage, models.CASCADE, related_name="links", **UNCHECKED)
    left = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **UNCHECKED)
    right = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **UNCHECKED)

    class Meta:
        default_permissions = ()
        constraints = (models.UniqueConstraint(fields=["linkage", "left", "right"], name="one_link_per_pair"),)
        # Here and not on the scores, which every refit writes again.
        indexes = (models.Index(fields=["right"], name="links_by_right_record"),)


class Publication(models.Model):
    """When users first saw the links up to an id. A time on each link would have to be written again on publishing."""

    linkage = models.ForeignKey(Linkage, models.CASCADE, related_name="+", db_index=False)
    last_link = models.BigIntegerField()
    published_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()
        constraints = (models.UniqueConstraint(fields=["linkage", "last_link"], name="links_are_first_seen_once"),)


class Score(models.Model):
    """What one run made of one link. It repeats the link's records, so that a list needs no join."""

    pk = models.CompositePrimaryKey("run_id", "left_id", "rank")
    run = models.ForeignKey(Run, models.CASCADE, related_name="scores", **UNCHECKED)
    link = models.ForeignKey(Link, models.DO_NOTHING, related_name="+", **UNCHECKED)
    left = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **UNCHECKED)
    right = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **UNCHECKED)
    rank = models.IntegerField()
    probability = models.FloatField()
    match = models.BooleanField()
    ask = models.IntegerField(null=True)
    evidence = models.BinaryField(default=b"")

    class Meta:
        default_permissions = ()
        indexes = (
            models.Index(fields=["run", "ask"], condition=models.Q(ask__isnull=False), name="review_queue"),
            models.Index(
                fields=["run", "-probability", "left"],
                condition=models.Q(rank=1) | models.Q(probability__gte=PLAUSIBLE),
                name="most_likely_first",
            ),
            models.Index(fields=["run", "left"], condition=AGAINST_THE_ODDS, name="against_the_odds"),
        )

    def aligned_terms(self, linkage: Linkage) -> list[AlignedTerms]:
        """Evidence points at places in the records, so it means nothing once a newer export has replaced them."""
        if self.run_id not in linkage.current_runs:
            return []
        return unpack(bytes(self.evidence), linkage.left.columns, linkage.other.columns)


class Stretch(models.Model):
    """Some of a run's unlikely scores that follow each other by probability. See `stretches`."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="+", **UNCHECKED)
    # Of the last among them.
    probability = models.FloatField()
    left = models.BigIntegerField()
    records = models.BinaryField()

    class Meta:
        default_permissions = ()
        indexes = (models.Index(fields=["run", "-probability", "left", "id"], name="stretches_in_order"),)


class Summary(models.Model):
    """Groups of left records, as a run and the decisions up to one made them. See `summaries`."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="+", **UNCHECKED)
    name = models.CharField()
    version = models.IntegerField()  # the linkage's
    last_decision = models.BigIntegerField()
    made_at = models.DateTimeField(auto_now=True)
    groups = models.BinaryField()

    class Meta:
        default_permissions = ()
        constraints = (models.UniqueConstraint(fields=["run", "name"], name="one_summary_of_each_name"),)


class NoCandidate(models.Model):
    """A left record for which a run found nothing, and why."""

    pk = models.CompositePrimaryKey("run_id", "record_id")
    run = models.ForeignKey(Run, models.CASCADE, related_name="without_candidates", **UNCHECKED)
    record = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **UNCHECKED)
    reason = models.TextField()  # untranslated

    class Meta:
        default_permissions = ()


class ClusterMember(models.Model):
    """A record's cluster in the visible run, or the last that it was in, whose number it takes back on returning."""

    pk = models.CompositePrimaryKey("linkage_id", "record_id")
    linkage = models.ForeignKey(Linkage, models.CASCADE, related_name="+", **UNCHECKED)
    record = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **UNCHECKED)
    number = models.IntegerField()
    current = models.BooleanField()

    class Meta:
        default_permissions = ()
        indexes = (models.Index(fields=["linkage", "number"], name="members_of_a_cluster"),)


class LearnedTerm(models.Model):
    """A translation that the visible run learned. The best attested have the lowest ids."""

    linkage = models.ForeignKey(Linkage, models.CASCADE, related_name="learned_terms")
    japanese = models.TextField()
    english = models.TextField()
    links = models.IntegerField()

    class Meta:
        default_permissions = ()
