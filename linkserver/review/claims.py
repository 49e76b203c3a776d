"""Keeping two reviewers from being served the same record."""

from collections.abc import Collection
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.db.models.functions import Now

from linkserver.datasets.models import Dataset
from linkserver.review.models import Claim

LEASE = timedelta(minutes=5)  # an open page renews it every minute


class Claims:
    """One desk's. Someone who may only look keeps no record from those who decide."""

    def __init__(self, user: User, desk: str, among: Dataset) -> None:
        self.user, self.desk, self.among = user, desk, among
        self.decides = user.has_perm("decisions.add_decision")
        self.own = Claim.objects.filter(among=among, desk=desk)

    @property
    def of_colleagues(self) -> QuerySet[Claim]:
        return Claim.objects.filter(among=self.among, until__gt=Now()).exclude(desk=self.desk)

    def take(self, records: Collection[int]) -> bool:
        """Takes or renews those that are free, and says whether all were."""
        if not self.decides:
            return True
        Claim.objects.filter(until__lte=Now()).delete()
        terms = {"among": self.among, "user": self.user, "desk": self.desk, "until": Now() + LEASE}
        Claim.objects.bulk_create([Claim(record_id=key, **terms) for key in sorted(records)], ignore_conflicts=True)
        return self.own.filter(record__in=records).update(**terms) == len(records)

    def keep_only(self, records: Collection[int]) -> None:
        self.own.exclude(record__in=records).delete()
        self.take(records)
