"""What a reviewer asks of the queue. It lives in the page's address, so a reload or a bookmark keeps it."""

from collections.abc import Mapping
from typing import NamedTuple, Self
from urllib.parse import urlencode

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from linkserver.datasets.models import Dataset
from linkserver.datasets.paging import search_words


class Order(TextChoices):
    USEFUL = "useful", _("Most useful first")
    LIKELY = "likely", _("Most likely first")
    ARTIST = "artist", _("By artist")
    SERIES = "series", _("By series")
    ID = "id", _("By id")


class Show(TextChoices):
    OPEN = "open", _("Still to review")
    DECIDED = "decided", _("With a decision")
    OUTDATED = "outdated", _("Check again")
    ALL = "all", _("All records")


class Filters(NamedTuple):
    order: str = Order.USEFUL
    show: str = Show.OPEN
    q: str = ""

    @classmethod
    def read(cls, asked: Mapping[str, object]) -> Self:
        order, show = str(asked.get("order")), str(asked.get("show"))
        return cls(
            order if order in Order.values else Order.USEFUL,
            show if show in Show.values else Show.OPEN,
            search_words(asked),
        )

    @property
    def query(self) -> str:
        return urlencode({name: value for name, value in self._asdict().items() if value})


# For a record that was opened from a list and not from the queue.
BROWSING = Filters(Order.ID, Show.ALL)


def orders_for(dataset: Dataset) -> list[Order]:
    """Sorting by a role needs a column that has it."""
    return [order for order in Order if order not in (Order.ARTIST, Order.SERIES) or order in dataset.roles]
