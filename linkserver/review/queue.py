"""One reviewer's way through a linkage: their filters, their place, and which record they are served next."""

from collections.abc import Collection, Sequence

from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from linkserver.accounts.permissions import acting_user
from linkserver.datasets.indexing import ORDERS
from linkserver.linking.models import Linkage
from linkserver.review.claims import Claims
from linkserver.review.filters import Filters
from linkserver.review.orders import upcoming

REMEMBERED = 5000


class Queue:
    """Each refit reorders the queue, so a reviewer's place is the records that they have moved past, not a number."""

    def __init__(self, request: HttpRequest, linkage: Linkage, filters: Filters) -> None:
        self.session, self.linkage, self.filters = request.session, linkage, filters
        desk = salted_hmac("desk", self.session.session_key or "").hexdigest()
        self.claims = Claims(acting_user(request), desk, linkage.other)
        self.key = f"passed-{linkage.pk}-{filters.order}"

    @property
    def passed(self) -> list[int]:
        query, passed = self.session.get(self.key, ("", []))
        return passed if query == self.filters.query else []

    def serve(self, holding: Sequence[int] = ()) -> int | None:
        """Claims the record that follows those that the reviewer holds, or their place."""
        behind = [*self.passed, *holding]
        excluded = [*holding, *self.claims.of_colleagues.values_list("record", flat=True)]
        if self.filters.order not in ORDERS:
            excluded += self.passed
        found = upcoming(self.linkage, self.filters, behind[-1] if behind else None, excluded)
        return next((key for key in found if self.claims.take([key])), None)

    def move_past(self, records: Collection[int]) -> None:
        if records:
            self.session[self.key] = self.filters.query, [*self.passed, *records][-REMEMBERED:]

    def start_again(self) -> None:
        self.session.pop(self.key, None)
