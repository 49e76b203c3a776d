"""Both jobs commit a few thousand links at a time, so that no reviewer waits long for a record's lock."""

from functools import cached_property
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from linkage_core.errors import InputError, gettext_noop
from linkserver.bulk.models import Acceptance
from linkserver.bulk.selectors import Audit, audit, bulk_decisions, drawn_links
from linkserver.database import analyse
from linkserver.decisions.batches import Entry, append_entries, undo_decisions
from linkserver.decisions.models import BatchKind, Decision, Standing, Verdict
from linkserver.decisions.services import lock_records
from linkserver.jobs.kinds import JobKind, Stage, register
from linkserver.linking.models import Linkage
from linkserver.linking.selectors import PROPOSED
from linkserver.linking.services import take_in_decision
from linkserver.linking.summaries import Summaries
from linkserver.web.errors import Conflict

LINKS_PER_CHUNK = 2500
_OUTDATED = gettext_noop("A dataset has been updated since this sample was drawn. Discard it and draw another.")


def require_audit(acceptance: Acceptance) -> Audit:
    if acceptance.outdated:
        raise Conflict(_OUTDATED)
    if found := audit(acceptance):
        return found
    raise Conflict(gettext_noop("Check every link of the sample first."))


class BatchJob(JobKind):
    @cached_property
    def linkage(self) -> Linkage:
        return self.input(Linkage, self.job.arguments["linkage"])

    @property
    def user(self) -> User:
        if self.job.created_by is None or not self.job.created_by.has_perm("decisions.add_decision"):
            raise InputError(gettext_noop("The user who started this job may no longer make decisions."))
        return self.job.created_by

    def clean_up(self) -> None:
        """Once, however far it came: a refit after each chunk would be out of date before it ended."""
        for linkage in Linkage.objects.filter(pk=self.job.arguments["linkage"]):
            analyse(Decision, Standing)
            Summaries(linkage).make_all()
            take_in_decision(self.job.created_by, linkage, [])

    def url(self) -> str:
        return reverse("linkage-bulk", args=[self.job.arguments["linkage"]])


@register
class AcceptInBulk(BatchJob):
    name = "accept-in-bulk"
    title = _("Accepting in bulk")
    stage_titles = {"accept": _("Accepting the links"), "finish": _("Saving")}

    @cached_property
    def acceptance(self) -> Acceptance:
        return self.input(Acceptance, self.job.arguments["acceptance"], finished=False)

    def prepare(self) -> None:
        require_audit(self.acceptance)

    def stages(self) -> list[Stage]:
        chunks = -(-self.acceptance.size // LINKS_PER_CHUNK)
        return [Stage("accept", self._accept, chunks, writes=True), Stage("finish", self._finish, writes=True)]

    def _accept(self, chunk: int) -> None:
        acceptance, start = self.acceptance, chunk * LINKS_PER_CHUNK
        links = drawn_links(acceptance).filter(place__gt=max(start, acceptance.sample_size))
        links = links.filter(place__lte=start + LINKS_PER_CHUNK).values_list("left", "right")
        lock_records({key for pair in links for key in pair})
        if acceptance.version != self.linkage.version:
            raise InputError(_OUTDATED)
        said = self.linkage.left_id, self.linkage.other.pk, Verdict.ACCEPT, acceptance.batch, BatchKind.BULK
        append_entries(self.user, [Entry(left, right, *said) for left, right in links.filter(status=PROPOSED)])

    def _finish(self, _: int) -> None:
        self.acceptance.links.all().delete()
        Acceptance.objects.filter(pk=self.acceptance.pk).update(finished=True)
        accepted = bulk_decisions(self.linkage).filter(batch=self.acceptance.batch).count()
        self.log(gettext_noop("Links accepted: %(count)s."), count=accepted)


@register
class UndoBatch(BatchJob):
    name = "undo-batch"
    title = _("Undoing a batch")
    stage_titles = {"undo": _("Undoing the decisions")}

    @property
    def keys(self) -> QuerySet[Decision, int]:
        decisions = bulk_decisions(self.linkage).filter(batch=self.job.arguments["batch"])
        return decisions.order_by("pk").values_list("pk", flat=True)

    def prepare(self) -> None:
        self.job.arguments["firsts"] = list(self.keys)[::LINKS_PER_CHUNK]
        self.job.save(update_fields=["arguments"])

    def stages(self) -> list[Stage]:
        return [Stage("undo", self._undo, len(self.job.arguments["firsts"]), writes=True)]

    def _undo(self, chunk: int) -> None:
        keys = self.keys.filter(pk__gte=self.job.arguments["firsts"][chunk])[:LINKS_PER_CHUNK]
        own = Decision.objects.filter(pk__in=list(keys))
        undo_decisions(self.user, own, UUID(self.job.arguments["undoing"]))
