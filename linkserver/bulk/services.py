from uuid import UUID, uuid4

from django.contrib.auth.models import User
from django.db import connection, transaction

from linkage_core.errors import InputError, gettext_noop
from linkserver.accounts.permissions import require
from linkserver.bulk.jobs import AcceptInBulk, UndoBatch, require_audit
from linkserver.bulk.models import Acceptance, DrawnLink
from linkserver.bulk.selectors import THRESHOLDS, bulk_decisions, open_acceptance
from linkserver.database import analyse
from linkserver.decisions.batches import still_in_force
from linkserver.jobs.models import Job
from linkserver.jobs.services import start_job
from linkserver.linking.models import Linkage
from linkserver.linking.selectors import likely_links
from linkserver.web.errors import Conflict

# The size is chosen beforehand: a sample that grew until it looked good would promise more than it shows.
SAMPLE_SIZES = (50, 100, 300)


@transaction.atomic
def draw_sample(user: User, linkage: Linkage, threshold: int, sample_size: int) -> Acceptance:
    require(user, "decisions.add_decision")
    if threshold not in THRESHOLDS or sample_size not in SAMPLE_SIZES:
        raise InputError(gettext_noop("Choose a likelihood and how many links to check."))
    linkage = Linkage.objects.select_for_update(no_key=True).get(pk=linkage.pk)
    if open_acceptance(linkage):
        raise Conflict(gettext_noop("A sample is already being checked. Finish it or discard it first."))
    if linkage.run_id not in linkage.current_runs:
        raise Conflict(gettext_noop("The links are being worked out. Try again when the run has ended."))
    acceptance = linkage.acceptances.create(threshold=threshold, version=linkage.version, user=user)
    chosen = likely_links(linkage).filter(percent__gte=threshold).values("left", "right")
    query, values = chosen.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            f"""
            INSERT INTO bulk_drawnlink (acceptance_id, place, left_id, right_id)
            SELECT %s, row_number() OVER (ORDER BY random()), * FROM ({query}) AS chosen
            """,
            [acceptance.pk, *values],
        )
        acceptance.size, acceptance.sample_size = cursor.rowcount, min(sample_size, cursor.rowcount)
    if not acceptance.size:
        raise InputError(gettext_noop("No undecided link is that likely."))
    acceptance.save()
    analyse(DrawnLink)
    return acceptance


@transaction.atomic
def accept_rest(user: User, acceptance: Acceptance, right: int) -> Job:
    """`right` is how many of the sample were right when the user read the estimate."""
    require(user, "decisions.add_decision")
    acceptance = _locked(acceptance)
    found = require_audit(acceptance)
    if found.right != right:
        raise Conflict(gettext_noop("An answer in the sample has changed. Read the new result first."))
    if found.interval is None:
        raise InputError(gettext_noop("Every one of these links has been decided on."))
    acceptance.low, acceptance.high = found.interval
    acceptance.job = start_job(
        user, AcceptInBulk, str(acceptance.linkage), linkage=acceptance.linkage_id, acceptance=acceptance.pk
    )
    acceptance.save()
    return acceptance.job


@transaction.atomic
def discard_sample(user: User, acceptance: Acceptance) -> None:
    """The answers given are ordinary decisions, and stay."""
    require(user, "decisions.add_decision")
    _locked(acceptance).delete()


@transaction.atomic
def undo_batch(user: User, linkage: Linkage, batch: UUID) -> Job:
    require(user, "decisions.add_decision")
    if not still_in_force(bulk_decisions(linkage).filter(batch=batch)).exists():
        raise Conflict(gettext_noop("Nothing of this is left to undo."))
    accepting = [one.job for one in Acceptance.objects.filter(batch=batch) if one.job]
    arguments = {"linkage": linkage.pk, "batch": str(batch), "undoing": str(uuid4())}
    return start_job(user, UndoBatch, str(linkage), accepting, **arguments)


def _locked(acceptance: Acceptance) -> Acceptance:
    found = Acceptance.objects.select_for_update(no_key=True).filter(pk=acceptance.pk, finished=False).first()
    if found is None or found.under_way:
        raise Conflict(gettext_noop("Someone has already accepted or discarded these links."))
    return found
