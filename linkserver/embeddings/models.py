from django.db import models
from django.utils.translation import gettext_lazy as _

from linkserver.blobs.models import Blob
from linkserver.jobs.products import Product


class StoredFile(Product):
    """Its blob is on no worker until one needs it."""

    blob = models.OneToOneField(Blob, models.PROTECT, related_name="+")

    class Meta:
        abstract = True
        default_permissions = ("add", "view", "delete")


class Corpus(StoredFile):
    """The file as it was uploaded."""

    class Meta(StoredFile.Meta):
        verbose_name = _("corpus")
        verbose_name_plural = _("corpora")


class Vectors(StoredFile):
    """The arrays of linkage_core's `WordVectors`."""

    words = models.IntegerField(_("words"))
    dimensions = models.IntegerField(_("dimensions"))
    trained_on = models.JSONField(null=True)  # the corpora's names and the settings; none if they were uploaded

    class Meta(StoredFile.Meta):
        verbose_name = _("word vectors")
        verbose_name_plural = _("word vectors")


class Mapping(StoredFile):
    """The arrays of linkage_core's `Embeddings`, and the pairs that it was fitted to. Refining it makes a new one."""

    fitted_to = models.JSONField()  # the vectors' names, how many pairs of each kind, and whether it is orthogonal
    pairs = models.IntegerField(_("pairs used"))

    class Meta(StoredFile.Meta):
        verbose_name = _("mapping")
        verbose_name_plural = _("mappings")
