from collections.abc import Sequence
from typing import NamedTuple

from django.db import models
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from linkage_core.tables.addresses import picture_file, web_address
from linkage_core.tables.table import Role
from linkserver.blobs.models import Blob
from linkserver.database import ExactJSONField
from linkserver.jobs.models import Job

LANGUAGE_TITLES = {"ja": _("Japanese"), "en": _("English or other")}
ROLE_TITLES = {
    Role.ID: _("id"),
    Role.TITLE: _("title"),
    Role.SERIES: _("series"),
    Role.ARTIST: _("artist or author"),
    Role.DATE: _("date"),
    Role.OTHER: _("other"),
    Role.IGNORED: _("not compared"),
}


class Dataset(models.Model):
    """Until `imported_at` is set it has a name and nothing else. An import that fails deletes it."""

    name = models.CharField(_("name"), max_length=200)
    columns = ExactJSONField(default=list)
    roles = models.JSONField(default=list)  # one per column
    language = models.CharField(_("language"), choices=LANGUAGE_TITLES, blank=True)
    layout = ExactJSONField(default=dict)  # how its latest file was read: linkage_core's Layout
    record_count = models.IntegerField(_("records"), default=0)
    job = models.ForeignKey(Job, models.PROTECT, related_name="+")  # its latest import
    imported_at = models.DateTimeField(_("imported"), null=True)
    version = models.IntegerField(default=0)  # how many times its records or their roles have changed
    # Columns' names. None if no guess found one, and empty if staff said that there is none.
    picture_column = models.TextField(null=True)
    page_column = models.TextField(null=True)
    pictures_version = models.IntegerField(db_default=0)  # the id of the job that added its latest zip

    class Meta:
        verbose_name = _("dataset")
        verbose_name_plural = _("datasets")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:datasets_dataset_change", args=[self.pk])

    @property
    def namespace(self) -> str:
        """What its records' IRIs start with, unless a user gives the museum's own address for them."""
        return f"urn:linkserver:dataset:{self.pk}:"

    def heading(self, source_id: str, cells: Sequence[str]) -> str:
        """What one of its records is called: its first title, or else whatever it has."""
        first = ""
        for role, text in zip(self.roles, cells, strict=False):
            if role != Role.ID and text.strip():
                if role == Role.TITLE:
                    return text
                first = first or text
        return first or source_id


class Cell(NamedTuple):
    column: str
    role: str
    text: str


class Records(models.QuerySet["Record"]):
    def current(self) -> "Records":
        return self.filter(retired=False)

    def retired(self) -> "Records":
        return self.filter(retired=True)


class Record(models.Model):
    """One row of the file."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="records", db_index=False, db_constraint=False)
    source_id = models.TextField(db_collation="C")  # the museum's own id, or a hash of the content
    cells = ExactJSONField()  # the text exactly as written, in the order of the dataset's columns
    retired = models.BooleanField(db_default=False)  # a newer export lacks it; it is kept for its decisions

    objects = Records.as_manager()

    class Meta:
        default_permissions = ()
        constraints = (models.UniqueConstraint(fields=["dataset", "source_id"], name="one_record_per_id"),)
        indexes = (
            models.Index(
                fields=["dataset", "source_id"],
                condition=models.Q(retired=True),
                name="retired_records",
            ),
        )

    def __str__(self) -> str:
        return self.source_id

    def by_column(self, dataset: Dataset) -> dict[str, str]:
        return dict(zip(dataset.columns, self.cells, strict=False))

    def described(self, dataset: Dataset) -> list[Cell]:
        """The cells that hold anything but the id. The caller passes the dataset, to spare a query per record."""
        cells = map(Cell, dataset.columns, dataset.roles, self.cells)
        return [cell for cell in cells if cell.text.strip() and cell.role != Role.ID]

    def heading(self, dataset: Dataset) -> str:
        return dataset.heading(self.source_id, self.cells)

    def picture(self, dataset: Dataset, small: bool = False) -> str:
        """An address for the browser to load, on the web or among the uploaded pictures; or nothing."""
        cell = self.by_column(dataset).get(dataset.picture_column or "", "")
        if (address := web_address(cell)) or not dataset.pictures_version or not (name := picture_file(cell)):
            return address
        query = {"name": name, "version": str(dataset.pictures_version)} | ({"small": "1"} if small else {})
        return f"{reverse('dataset-picture', args=[dataset.pk])}?{urlencode(query)}"

    def thumbnail(self, dataset: Dataset) -> str:
        return self.picture(dataset, small=True)

    def web_page(self, dataset: Dataset) -> str:
        """The http(s) address of the museum's own page about it, or nothing."""
        return web_address(self.by_column(dataset).get(dataset.page_column or "", ""))


class Index(models.Model):
    """Which job's output speeds up reading a dataset, once that job has succeeded. See `indexing`."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, primary_key=True)
    version = models.IntegerField()  # the dataset's
    job = models.OneToOneField(Job, models.PROTECT)

    class Meta:
        default_permissions = ()


class Upload(models.Model):
    """A file that is not a dataset yet. It goes with its blob: once it is imported, discarded or abandoned."""

    blob = models.OneToOneField(Blob, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)
    # What staff have said. The rest is guessed.
    options = ExactJSONField(default=dict)  # linkage_core's ReadOptions
    addresses = ExactJSONField(default=dict)  # and its Addresses
    preview = ExactJSONField(default=dict)  # see `previews`
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # the latest to read it
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.pk])


class Picture(models.Model):
    """From a zip. It is shown once the dataset's `pictures_version` has reached its own."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="pictures", db_index=False)
    version = models.IntegerField()
    path = models.TextField()  # in the zip
    stem = models.TextField()  # of its folded name, by which it is looked up
    content_type = models.CharField()
    data = models.BinaryField()
    thumbnail = models.BinaryField()  # a JPEG

    class Meta:
        default_permissions = ()
        indexes = (models.Index(fields=["dataset", "stem"], name="pictures_by_name"),)
