from uuid import uuid4

from django.conf import settings
from django.db import models

from linkserver.decisions.models import BatchKind
from linkserver.linking.models import Linkage


class Regrouping(models.Model):
    """A split or a merge. Its decisions make it last; this row lets an undo show before the next run has ended."""

    linkage = models.ForeignKey(Linkage, models.CASCADE, related_name="regroupings")
    batch = models.UUIDField(default=uuid4, unique=True)
    kind = models.CharField(choices=BatchKind)
    # Groups of records' keys
    before = models.JSONField()
    after = models.JSONField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    @property
    def records(self) -> set[int]:
        return {key for group in self.before for key in group}

    @property
    def sizes(self) -> str:
        return " → ".join(" + ".join(str(len(group)) for group in groups) for groups in (self.before, self.after))
