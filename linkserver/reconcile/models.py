from django.db import models
from django.utils.translation import gettext_lazy as _

from linkserver.accounts.models import HashedToken
from linkserver.datasets.models import Dataset


class ServiceToken(HashedToken):
    """OpenRefine sends no credentials, so this is part of the service's address. It reads one dataset and no more."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+")

    class Meta:
        verbose_name = _("OpenRefine address")
        verbose_name_plural = _("OpenRefine addresses")
        default_permissions = ("add", "view", "delete")
