from functools import cached_property
from zipfile import ZipFile

from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from linkage_core.errors import InputError, gettext_noop
from linkserver.blobs import storage
from linkserver.blobs.models import Blob
from linkserver.datasets.models import Dataset, Picture
from linkserver.datasets.pictures.archives import members, open_archive, unpacked
from linkserver.datasets.pictures.names import column_naming_pictures, coverage, name_in
from linkserver.jobs.kinds import JobKind, Stage, register
from linkserver.jobs.models import Status

FILES_PER_CHUNK = 200
LOGGED_PER_CHUNK = 5


@register
class AddPictures(JobKind):
    """The job's id is its pictures' version, so they all appear at once."""

    name = "add-pictures"
    title = _("Adding pictures")
    result_permission = "datasets.change_dataset"
    stage_titles = {"unpack": _("Unpacking the pictures"), "show": _("Finding each record’s picture")}

    def stages(self) -> list[Stage]:
        with self._archive() as archive:
            chunks = -(-len(members(archive)) // FILES_PER_CHUNK)
        return [Stage("unpack", self._unpack, chunks, writes=True), Stage("show", self._show, writes=True)]

    def clean_up(self) -> None:
        for blob in Blob.objects.filter(pk=self.job.arguments["upload"]):
            storage.discard(blob)
        if self.job.status != Status.SUCCEEDED:
            Picture.objects.filter(dataset=self.job.arguments["dataset"], version=self.job.pk).delete()

    def url(self) -> str | None:
        key = self.job.arguments["dataset"]
        return reverse("dataset-pictures", args=[key]) if Dataset.objects.filter(pk=key).exists() else None

    def _archive(self) -> ZipFile:
        return open_archive(storage.cached_path(Blob.objects.get(pk=self.job.arguments["upload"])))

    @cached_property
    def _dataset(self) -> Dataset:
        return self.input(Dataset, self.job.arguments["dataset"])

    def _unpack(self, chunk: int) -> None:
        from linkserver.datasets.pictures.images import prepared  # the web process has no use for Pillow

        passed_over = []
        with self._archive() as archive:
            files = members(archive)[chunk * FILES_PER_CHUNK :][:FILES_PER_CHUNK]
            for done, (path, member) in enumerate(files):
                self.report(done / len(files))
                if picture := prepared(unpacked(archive, member)):
                    fields = {"version": self.job.pk, "path": path, "stem": name_in(path).stem}
                    self._dataset.pictures.create(**fields, **picture._asdict())
                else:
                    passed_over.append(path)
        if passed_over:
            self.log(
                gettext_noop("Files passed over as damaged, too large or not pictures: %(count)s (%(names)s)."),
                count=len(passed_over),
                names=", ".join(passed_over[:LOGGED_PER_CHUNK]),
            )

    def _show(self, _: int) -> None:
        Dataset.objects.select_for_update(no_key=True).filter(pk=self.job.arguments["dataset"]).exists()
        dataset = self._dataset
        added = dataset.pictures.filter(version=self.job.pk)
        if not added.exists():
            raise InputError(gettext_noop("The zip holds no picture in JPEG, PNG, GIF, WebP, TIFF or BMP."))
        replaced = Exists(added.filter(stem=OuterRef("stem"), path=OuterRef("path")))
        dataset.pictures.filter(replaced, version__lt=self.job.pk).delete()
        dataset.pictures_version = self.job.pk
        dataset.picture_column = column_naming_pictures(dataset)
        dataset.save(update_fields=["pictures_version", "picture_column"])
        self.log(
            gettext_noop("Pictures added: %(count)s. Records that have a picture: %(found)s of %(all)s."),
            count=added.count(),
            found=coverage(dataset).found,
            all=dataset.record_count,
        )
