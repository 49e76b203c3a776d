from collections.abc import Sequence

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from linkage_core.errors import InputError, gettext_noop
from linkage_core.evaluation.samplings import SAMPLINGS
from linkserver.accounts.permissions import require
from linkserver.blobs.storage import store
from linkserver.decisions.models import Verdict
from linkserver.decisions.selectors import seen_standings
from linkserver.evaluation.jobs import EvaluateMaxF, EvaluateRanking
from linkserver.evaluation.models import Evaluation, Measure
from linkserver.jobs.models import Job
from linkserver.jobs.services import start_job
from linkserver.linking.models import Linkage
from linkserver.web.files import check_list_size


@transaction.atomic
def evaluate(user: User, linkage: Linkage, measure: str, methods: Sequence[str], truth: File | None) -> Job:
    """Without a file of true pairs, the decisions so far are the truth."""
    require(user, "evaluation.add_evaluation")
    ranks = measure == Measure.RANKING
    if not ranks and not truth:
        raise InputError(gettext_noop("This protocol takes every other pair as false, so it needs a file of pairs."))
    if ranks and not methods:
        raise InputError(gettext_noop("Choose at least one method."))
    if not truth and not seen_standings(linkage.left, linkage.other).filter(verdict=Verdict.ACCEPT).exists():
        raise InputError(gettext_noop("No link has been accepted yet. Review some records, or give a file of pairs."))
    return start_job(
        user,
        EvaluateRanking if ranks else EvaluateMaxF,
        str(linkage),
        waits_for=[linkage.left.job, linkage.other.job],
        linkage=linkage.pk,
        variants=list(methods if ranks else SAMPLINGS),
        truth=truth.name if truth else "",
        uploads={"truth": store(check_list_size(truth)).pk} if truth else {},
    )


def delete_evaluation(user: User, evaluation: Evaluation) -> None:
    require(user, "evaluation.delete_evaluation")
    evaluation.delete()
