from django.contrib.auth.models import User

from linkserver.accounts.permissions import require
from linkserver.datasets.models import Dataset
from linkserver.reconcile.models import ServiceToken


def create_token(user: User, dataset: Dataset, name: str) -> str:
    """The new token's secret, which cannot be read back later."""
    require(user, "reconcile.add_servicetoken")
    require(user, "datasets.view_dataset")
    return ServiceToken.issue(user=user, dataset=dataset, name=name)


def revoke_token(user: User, token: ServiceToken) -> None:
    if token.user != user:
        require(user, "reconcile.delete_servicetoken")
    token.delete()


def valid_token(secret: str) -> ServiceToken | None:
    """A token lets in no further than its maker may go today."""
    token = (
        ServiceToken.objects.select_related("user__membership", "dataset")
        .filter(digest=ServiceToken.digest_of(secret))
        .first()
    )
    return token if token and token.user.has_perm("datasets.view_dataset") else None
