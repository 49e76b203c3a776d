"""The lists as JSON values, in an order that depends on their content alone."""

from django.db.models import BigIntegerField, Count, Sum
from django.db.models.expressions import RawSQL

from linkserver.vocabulary.models import Artist, GlossaryTerm


def authority_list() -> list[tuple[list[str], int | None]]:
    """The fields of linkage_core's `Artist`."""
    rows = list(Artist.objects.order_by("name", "generation").values_list("name", "aliases", "generation"))
    if not rows:
        return []
    from linkage_core.tables.authority import generation_of, split_names

    return [([name, *split_names(aliases)], generation or generation_of(name)) for name, aliases, generation in rows]


def glossary() -> list[tuple[str, str, bool]]:
    """The fields of linkage_core's `GlossaryEntry`."""
    return list(GlossaryTerm.objects.order_by("japanese", "english").values_list("japanese", "english", "correct"))


def lists_version() -> tuple[object, ...]:
    """It changes whenever either list does, since PostgreSQL stamps each row with the transaction that wrote it."""
    stamps = Sum(RawSQL("xmin::text::bigint", [], BigIntegerField()))
    return tuple(
        tuple(model.objects.aggregate(Count("pk"), stamps=stamps).values()) for model in (Artist, GlossaryTerm)
    )
