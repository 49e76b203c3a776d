"""The lists as JSON values, in an order that depends on their content alone."""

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
