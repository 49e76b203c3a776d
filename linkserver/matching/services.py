"""These run in the web process, which imports the algorithms only when it is first asked."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from django.contrib.auth.models import User

from linkage_core.alignment.annotated import Record as LoneRecord
from linkage_core.errors import gettext_noop
from linkage_core.evidence import AlignedTerms
from linkage_core.links import Link
from linkage_core.matching.records import lone_record
from linkage_core.task import Artist, GlossaryEntry, Settings
from linkserver.accounts.permissions import require
from linkserver.datasets.models import Dataset
from linkserver.datasets.stored_tables import stored_table
from linkserver.training.models import TrainedModel
from linkserver.vocabulary.selectors import authority_list, glossary, lists_version
from linkserver.web.errors import Conflict

if TYPE_CHECKING:
    from linkage_core.matching.catalogue import Catalogue

MAX_RECORDS = 100  # in one request
DATASETS_KEPT = 4
_loading = Lock()


class Ranked(NamedTuple):
    query: LoneRecord
    candidates: list[tuple[Link, dict[str, str]]]  # each with its values


def match(
    user: User,
    dataset: Dataset,
    records: Sequence[Mapping[str, str]],
    roles: Mapping[str, str],
    top: int,
    model: TrainedModel | None = None,
) -> list[Ranked]:
    """A column that is named like one of the dataset's has its role, unless `roles` gives another."""
    require(user, "datasets.view_dataset")
    if dataset.imported_at is None:
        raise Conflict(gettext_noop("This dataset is still being imported. Try again when its job has finished."))
    version = lists_version()
    with _loading:  # or each of the first requests would load its own
        catalogue = _catalogue(dataset, dataset.imported_at, version)
    known = dict(zip(dataset.columns, dataset.roles, strict=True)) | dict(roles)
    settings = Settings(top=top, crf=model.crf if model else None)
    queries = [lone_record(values, known) for values in records]
    return [
        Ranked(query, [(link, catalogue.values(link.right_id)) for link in catalogue.match(query, settings)])
        for query in queries
    ]


def align(user: User, left: LoneRecord, right: LoneRecord, model: TrainedModel | None = None) -> list[AlignedTerms]:
    from linkage_core.matching.pair import align_records

    require(user, "datasets.view_dataset")
    lists = _lists(lists_version()) if left.language != right.language else ([], [])
    return align_records(left, right, Settings(crf=model.crf if model else None), *lists)


@lru_cache(maxsize=DATASETS_KEPT)
def _catalogue(dataset: Dataset, imported_at: datetime, version: object) -> "Catalogue":
    from linkage_core.matching.catalogue import Catalogue

    return Catalogue(stored_table(dataset).table, *_lists(version))


@lru_cache(maxsize=1)
def _lists(version: object) -> tuple[list[Artist], list[GlossaryEntry]]:
    return [Artist(*entry) for entry in authority_list()], [GlossaryEntry(*entry) for entry in glossary()]
