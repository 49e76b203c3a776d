"""Which record a reviewer is shown next."""

from django.contrib.sessions.backends.base import SessionBase

from linkserver.datasets.models import Record
from linkserver.linking.models import Linkage
from linkserver.linking.selectors import PROPOSED, scores

REMEMBERED = 5000


class Queue:
    """Each refit reorders the queue, so a reviewer's place is the records that they have moved past, not a number."""

    def __init__(self, session: SessionBase, linkage: Linkage) -> None:
        self.session, self.linkage = session, linkage
        self.key = f"passed-{linkage.pk}"

    @property
    def passed(self) -> list[int]:
        return self.session.get(self.key, [])

    def first(self) -> int | None:
        """The key of the left record whose undecided pair would teach the most."""
        asked = scores(self.linkage, self.linkage.run_id).filter(ask__isnull=False, status=PROPOSED)
        return asked.exclude(left__in=self.passed).order_by("ask").values_list("left", flat=True).first()

    def move_past(self, record: Record) -> None:
        self.session[self.key] = [*self.passed, record.pk][-REMEMBERED:]

    def start_again(self) -> None:
        self.session.pop(self.key, None)
