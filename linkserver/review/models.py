from django.conf import settings
from django.db import models

from linkserver.datasets.models import Dataset, Record


class Claim(models.Model):
    """A record that is on someone's screen, or loaded to be next. It only steers the queues, and locks nothing."""

    pk = models.CompositePrimaryKey("record_id", "among_id")
    record = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    among = models.ForeignKey(Dataset, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    desk = models.CharField()  # one signed-in browser, since colleagues may share an account
    until = models.DateTimeField()

    class Meta:
        default_permissions = ()
