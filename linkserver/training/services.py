from collections.abc import Iterable

from django.contrib.auth.models import User
from django.core.files import File
from django.utils import timezone

from linkage_core.alignment.annotated import Annotated, read_annotated
from linkage_core.errors import InputError, gettext_noop
from linkserver.accounts.permissions import require
from linkserver.database import to_json
from linkserver.jobs.models import Job
from linkserver.jobs.services import start_job
from linkserver.training.jobs import TrainCrf
from linkserver.training.models import AnnotatedAlignment, TrainedModel
from linkserver.training.selectors import training_alignments
from linkserver.web.files import check_list_size, name_of


def save_alignments(user: User, alignments: Iterable[Annotated]) -> int:
    """Each replaces any earlier alignment of the same two records. Returns how many pairs there were."""
    require(user, "training.add_annotatedalignment")
    rows = {
        key: AnnotatedAlignment(key=key, content=one.to_json(), crosses_languages=one.crosses_languages, user=user)
        for one in alignments
        for key in [one.key]
    }
    if AnnotatedAlignment.objects.filter(key__in=rows).exists():
        require(user, "training.change_annotatedalignment")
    AnnotatedAlignment.objects.bulk_create(
        rows.values(), 1000, update_conflicts=True, unique_fields=["key"], update_fields=["content", "user", "saved_at"]
    )
    return len(rows)


def import_alignments(user: User, file: File) -> int:
    alignments = read_annotated(check_list_size(file).read())
    try:
        to_json([one.to_json() for one in alignments]).encode()
    except UnicodeEncodeError as error:
        raise InputError(gettext_noop("The file is damaged: it spells half a character.")) from error
    return save_alignments(user, alignments)


def delete_alignment(user: User, alignment: AnnotatedAlignment) -> None:
    require(user, "training.delete_annotatedalignment")
    alignment.delete()


def train_model(user: User, name: str, crosses_languages: bool, current: TrainedModel | None = None) -> Job:
    """The new model is compared with the `current` one, or else with the built-in one."""
    require(user, "training.add_trainedmodel")
    training_alignments(crosses_languages)
    if current and current.crosses_languages != crosses_languages:
        raise InputError(gettext_noop("The model to compare with is for other languages."))
    name = name or timezone.localtime().strftime("%Y-%m-%d %H:%M")
    return start_job(user, TrainCrf, name, crosses_languages=crosses_languages, current=current and current.pk)


def import_model(user: User, name: str, file: File) -> TrainedModel:
    from linkage_core.alignment.exchange import is_across_languages, read_crf

    require(user, "training.add_trainedmodel")
    crf = read_crf(check_list_size(file).read())
    return TrainedModel.objects.create(
        name=name or name_of(file), crf=crf.to_json(), crosses_languages=is_across_languages(crf)
    )
