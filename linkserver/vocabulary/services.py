from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet

from linkserver.accounts.permissions import require
from linkserver.vocabulary.models import Artist, GlossaryTerm
from linkserver.web.files import check_list_size

ROWS_PER_STATEMENT = 2000


@transaction.atomic
def import_artists(user: User, file: File) -> int:
    """An artist who is listed already gains the file's aliases and loses none. Returns how many the file has."""
    from linkage_core.tables.authority import generation_of, read_authority, split_names

    require(user, "vocabulary.add_artist")
    require(user, "vocabulary.change_artist")
    listed = {(row.name, row.generation or generation_of(row.name) or 1): row for row in Artist.objects.all()}
    changed = {}
    for (name, *aliases), generation in read_authority(check_list_size(file).read()):
        key = name, generation or 1
        row = changed[key] = listed.setdefault(key, Artist(name=name, generation=generation))
        row.aliases = "\n".join(split_names("\n".join([row.aliases, *aliases])))
    Artist.objects.bulk_create(
        (Artist(name=row.name, generation=row.generation, aliases=row.aliases) for row in changed.values()),
        ROWS_PER_STATEMENT,
        update_conflicts=True,
        unique_fields=["name", "generation"],
        update_fields=["aliases"],
    )
    return len(changed)


def import_glossary(user: User, file: File) -> int:
    """A pair that staff marked as wrong stays wrong. Returns how many pairs the file has."""
    from linkage_core.tables.translations import read_glossary

    require(user, "vocabulary.add_glossaryterm")
    entries = read_glossary(check_list_size(file).read())
    with transaction.atomic():
        right = (GlossaryTerm(**entry._asdict()) for entry in entries if entry.correct)
        GlossaryTerm.objects.bulk_create(right, ROWS_PER_STATEMENT, ignore_conflicts=True)
        if wrong := [GlossaryTerm(**entry._asdict()) for entry in entries if not entry.correct]:
            _overrule(user, wrong)
    return len(entries)


def judge_translation(user: User, japanese: str, learned: str, english: str) -> None:
    """`english` is what the term means: the `learned` translation, a better one, or "" if that is just wrong."""
    require(user, "vocabulary.add_glossaryterm")
    verdicts = {learned: False} | ({english: True} if english else {})
    _overrule(user, [GlossaryTerm(japanese=japanese, english=text, correct=said) for text, said in verdicts.items()])


def delete_entries(user: User, rows: QuerySet[Artist] | QuerySet[GlossaryTerm]) -> int:
    require(user, f"vocabulary.delete_{rows.model._meta.model_name}")
    return rows.delete()[0]


def _overrule(user: User, terms: list[GlossaryTerm]) -> None:
    require(user, "vocabulary.change_glossaryterm")
    GlossaryTerm.objects.bulk_create(
        terms,
        ROWS_PER_STATEMENT,
        update_conflicts=True,
        unique_fields=["japanese", "english"],
        update_fields=["correct"],
    )
