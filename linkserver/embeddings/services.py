from collections.abc import Sequence
from itertools import islice
from typing import Any, BinaryIO, cast

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from linkage_core.embeddings.skip_gram_settings import SkipGram
from linkage_core.errors import InputError, gettext_noop
from linkserver.accounts.permissions import require
from linkserver.blobs.storage import discard, store
from linkserver.datasets.models import Dataset
from linkserver.embeddings.jobs.mappings import FitMapping, RefineMapping
from linkserver.embeddings.jobs.vectors import LoadVectors, TrainVectors
from linkserver.embeddings.models import Corpus, Mapping, StoredFile, Vectors
from linkserver.jobs.models import Job
from linkserver.jobs.products import delete_product
from linkserver.jobs.services import start_job
from linkserver.web.files import check_list_size, name_of

LINES_CHECKED = 10_000


@transaction.atomic
def add_corpus(user: User, name: str, file: File) -> Corpus:
    """Only its start is checked here; training reads the rest."""
    from linkage_core.embeddings.corpus import passages

    require(user, "embeddings.add_corpus")
    if not any(map(str.strip, islice(passages(cast(BinaryIO, file.file)), LINES_CHECKED))):
        raise InputError(gettext_noop("The file is empty or is not text."))
    return Corpus.objects.create(name=name or name_of(file), blob=store(file.open("rb")))


def train_vectors(user: User, name: str, corpora: Sequence[Corpus], **settings: int) -> Job:
    require(user, "embeddings.add_vectors")
    SkipGram(**settings)
    keys, names = [corpus.pk for corpus in corpora], [corpus.name for corpus in corpora]
    return start_job(user, TrainVectors, name or " + ".join(names)[:200], corpora=keys, names=names, settings=settings)


@transaction.atomic
def load_vectors(user: User, name: str, file: File) -> Job:
    require(user, "embeddings.add_vectors")
    return start_job(user, LoadVectors, name or name_of(file), uploads={"vectors": store(file).pk})


@transaction.atomic
def fit_mapping(user: User, name: str, source: Vectors, target: Vectors, orthogonal: bool, **files: File | None) -> Job:
    """`files` are `sentences` (with `translations`, if they match line by line), `words` and `titles`."""
    require(user, "embeddings.add_mapping")
    if source == target:
        raise InputError(gettext_noop("Choose the vectors of two different languages."))
    if files.get("translations") and not files.get("sentences"):
        raise InputError(gettext_noop("The translations need the sentences that they translate."))
    return start_job(
        user,
        FitMapping,
        name or f"{source} → {target}",
        source=source.pk,
        target=target.pk,
        vectors=[source.name, target.name],
        orthogonal=orthogonal,
        **_pairs(files, ()),
    )


@transaction.atomic
def refine_mapping(user: User, name: str, mapping: Mapping, datasets: Sequence[Dataset], titles: File | None) -> Job:
    """With more title pairs, or with the links accepted between two `datasets`."""
    require(user, "embeddings.add_mapping")
    kept = {key: mapping.fitted_to[key] for key in ("vectors", "orthogonal")}
    return start_job(user, RefineMapping, name, mapping=mapping.pk, **kept, **_pairs({"titles": titles}, datasets))


@transaction.atomic
def delete_file(user: User, row: StoredFile) -> None:
    delete_product(user, row)
    discard(row.blob)


def _pairs(files: dict[str, File | None], datasets: Sequence[Dataset]) -> dict[str, Any]:
    given = {kind: check_list_size(file) for kind, file in files.items() if file}
    if not given and not datasets:
        raise InputError(gettext_noop("Give some translations to fit the mapping to."))
    return {
        "uploads": {kind: store(file).pk for kind, file in given.items()},
        "file_names": {kind: file.name for kind, file in given.items()},
        "datasets": [dataset.pk for dataset in datasets],
    }
