"""How an app defines a kind of job: a registered JobKind in its `jobs` module."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeVar

from django.contrib.auth.models import User
from django.db.models import Model
from django.utils.translation import gettext as _

from linkage_core.arrays import Arrays
from linkage_core.errors import InputError, gettext_noop
from linkserver.blobs.models import Blob
from linkserver.jobs.models import PREPARE, Job, LogEntry
from linkserver.jobs.outputs import discard_outputs, store_output

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Row = TypeVar("Row", bound=Model)


class Stage(NamedTuple):
    """`run` takes a chunk's number. It may run more than once, and any arrays that it returns are stored.

    Only a stage that `writes` may change the database. It runs inside the transaction that marks the chunk finished,
    so its rows appear exactly once. Long computation belongs in a stage that does not.
    """

    name: str
    run: Callable[[int], Arrays | None]
    chunks: int = 1
    writes: bool = False
    store: Callable[[Arrays], Blob] = store_output


class Retry(NamedTuple):
    permission: str
    start: Callable[[User], Job]


class Superseded(Exception):
    """The job was cancelled, or the chunk was given to another worker: this attempt must leave no trace."""


class JobKind(ABC):
    """Each chunk gets a new instance, perhaps on another host. Raise InputError when the input is at fault."""

    name: ClassVar[str]
    title: ClassVar["StrOrPromise"]
    stage_titles: ClassVar[Mapping[str, "StrOrPromise"]] = {}
    kept_for: ClassVar[timedelta] = timedelta(days=90)  # after it ends, and for as long as anything refers to it
    result_permission: ClassVar[str] = "jobs.view_job"  # to be sent to its `url`

    def __init__(self, job: Job) -> None:
        self.job = job
        self.fraction = 0.0
        self.superseded = False

    def prepare(self) -> None:  # noqa: B027 - optional
        """Check the inputs and write down whatever all chunks must agree on. Runs once, and may write."""

    @abstractmethod
    def stages(self) -> Sequence[Stage]:
        """What follows `prepare`. It must be the same whenever it is asked."""

    def clean_up(self) -> None:
        """Runs in the transaction that ends the job, however it ends."""
        discard_outputs(self.job)

    def url(self) -> str | None:
        """The page with the job's result, or where to try again if it has none."""
        return None

    def retry(self) -> Retry | None:
        """How to do the same work again after a failure or a cancel, if all that it needs is still there."""
        return None

    def input(self, model: type[Row], key: int, **conditions: object) -> Row:
        if row := model._default_manager.filter(pk=key, **conditions).first():
            return row
        raise InputError(gettext_noop("Something that this job needs has been deleted since it was started."))

    def report(self, fraction: float) -> None:
        """Cheap: call it often in a long chunk, to move the progress bar and to stop when cancelled."""
        self.fraction = fraction
        if self.superseded:
            raise Superseded

    def log(self, template: str, **values: str | int) -> None:
        """Add a line to the job's log. Mark the template with `gettext_noop`."""
        LogEntry.objects.create(job=self.job, template=template, values=values)

    def stage_title(self, name: str) -> str:
        return _("Preparing") if name == PREPARE else str(self.stage_titles.get(name) or _("Working"))


Kind = TypeVar("Kind", bound=type[JobKind])
_KINDS: dict[str, type[JobKind]] = {}


def register(kind: Kind) -> Kind:
    _KINDS[kind.name] = kind
    return kind


def all_kinds() -> list[type[JobKind]]:
    return list(_KINDS.values())


def kind_of(job: Job) -> JobKind:
    return _KINDS[job.kind](job)
