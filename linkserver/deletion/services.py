"""`confirmed` is the number of decisions that the user was told of. If more have come since, they are asked again."""

from django.contrib.auth.models import User
from django.db import transaction

from linkage_core.errors import gettext_noop
from linkserver.accounts.permissions import require
from linkserver.datasets.models import Dataset
from linkserver.decisions.selectors import history
from linkserver.deletion.selectors import decisions_on, linkages_of
from linkserver.linking.models import Linkage
from linkserver.linking.services import discard_linkage
from linkserver.web.errors import Conflict
from linkserver.web.rest import found


class Unconfirmed(Conflict):
    """Its values hold the number of `decisions`."""


@transaction.atomic
def delete_dataset(user: User, dataset: Dataset, confirmed: int | None) -> None:
    """With its linkages and its decisions. This is the only way in which a decision is ever deleted."""
    require(user, "datasets.delete_dataset")
    # A decision locks its linkage first, and cannot commit while its dataset is locked.
    list(linkages_of(dataset).select_for_update())
    dataset = found(Dataset.objects.select_for_update(), dataset.pk)
    if dataset.imported_at is None:
        raise Conflict(gettext_noop("This dataset is still being imported. Cancel its job instead."))
    linkages, decisions = list(linkages_of(dataset)), decisions_on(dataset).count()
    if (decisions or linkages) and confirmed != decisions:
        raise Unconfirmed(
            gettext_noop("Decisions that would be deleted with this dataset: %(decisions)s. Linkages: %(linkages)s."),
            decisions=decisions,
            linkages=len(linkages),
        )
    for linkage in linkages:
        discard_linkage(linkage)
    decisions_on(dataset).only("pk").delete()
    dataset.delete()


@transaction.atomic
def delete_linkage(user: User, linkage: Linkage, confirmed: int | None) -> None:
    """Decisions are about records, so they stay, and a new linkage of the same datasets takes them up."""
    require(user, "linking.delete_linkage")
    linkage = found(Linkage.objects.select_for_update(), linkage.pk)
    decisions = history(linkage.left, linkage.other).count()
    if decisions and confirmed != decisions:
        raise Unconfirmed(
            gettext_noop("Decisions in this linkage: %(decisions)s. They would stay with its datasets."),
            decisions=decisions,
        )
    discard_linkage(linkage)
