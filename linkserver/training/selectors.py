from collections.abc import Iterator

from django.db.models import QuerySet

from linkage_core.alignment.annotated import Annotated
from linkage_core.errors import InputError, gettext_noop
from linkage_core.exports.text import json_lines
from linkserver.training.models import AnnotatedAlignment


def saved_version(annotated: Annotated) -> Annotated | None:
    """What staff have saved for these two records, the same way round."""
    row = AnnotatedAlignment.objects.filter(key=annotated.key).first()
    if row is None:
        return None
    saved = row.annotated
    return saved if saved.left.values == annotated.left.values else saved.swapped()


def training_alignments(crosses_languages: bool) -> QuerySet[AnnotatedAlignment]:
    rows = AnnotatedAlignment.objects.filter(crosses_languages=crosses_languages).order_by("key")
    if not rows.exists():
        raise InputError(
            gettext_noop("There are no annotated alignments for these languages yet. Save or upload some first.")
        )
    return rows


def alignment_lines() -> Iterator[bytes]:
    """The file that `import_alignments` reads."""
    return json_lines(AnnotatedAlignment.objects.order_by("pk").values_list("content", flat=True).iterator())
