from django.db import models
from django.db.models.functions import Now


class Blob(models.Model):
    """Bytes that never change. Whatever refers to a blob deletes it."""

    sha256 = models.CharField(max_length=64)
    size = models.BigIntegerField()
    parts = models.IntegerField()
    compressed = models.BooleanField(db_default=False)  # each part by itself, with Zstandard
    created_at = models.DateTimeField(db_default=Now())

    class Meta:
        default_permissions = ()


class Part(models.Model):
    blob = models.ForeignKey(Blob, models.CASCADE, related_name="+", db_index=False)
    number = models.IntegerField()
    data = models.BinaryField()

    class Meta:
        default_permissions = ()
        constraints = (models.UniqueConstraint(fields=["blob", "number"], name="one_part_per_number"),)
