"""Who said what about each of a record's pairs."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from linkserver.datasets.models import Dataset, Record
from linkserver.decisions.models import Decision, Verdict


class Entry(NamedTuple):
    decision: Decision
    changes_nothing: bool

    @property
    def title(self) -> str:
        """A note on its own is stored as the standing verdict, said again."""
        return _("Note") if self.changes_nothing and self.decision.note else self.decision.get_verdict_display()


def histories(record: Record, among: Dataset) -> defaultdict[Record | None, list[Entry]]:
    """By partner, newest first. What was said of the record alone is under None."""
    about = Q(left=record, right_dataset=among) | Q(right=record, left_dataset=among)
    found: defaultdict[Record | None, list[Entry]] = defaultdict(list)
    decisions = Decision.objects.filter(about).select_related("user", "left", "right").order_by("pk")
    for decision in sorted(decisions, key=lambda one: one.decided_at):
        entries = found[decision.right if decision.left == record else decision.left]
        before = entries[0].decision.verdict if entries else Verdict.UNDO
        entries.insert(0, Entry(decision, decision.verdict == before))
    return found
