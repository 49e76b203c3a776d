from functools import cached_property

from linkserver.decisions.models import Verdict
from linkserver.decisions.selectors import standings
from linkserver.linking import summaries
from linkserver.linking.counts import Counts, counts_of
from linkserver.linking.models import Linkage


class Tally:
    """How far a linkage's review has come. Each count is made only if a page shows it."""

    def __init__(self, linkage: Linkage) -> None:
        self.linkage, self.summaries = linkage, summaries.Summaries(linkage)
        # The records with a decision that a newer export has put in doubt.
        self.in_doubt = standings(linkage.left, linkage.other).filter(outdated=True).values("record")

    @cached_property
    def of_run(self) -> Counts:
        return counts_of(self.linkage)

    @cached_property
    def reviewed(self) -> int:
        return sum(self.summaries.counts(summaries.reviewed).values())

    @cached_property
    def outdated(self) -> int:
        return self.in_doubt.distinct().count()

    @cached_property
    def accepted(self) -> int:
        sides = self.summaries.counts(summaries.settled).get(Verdict.ACCEPT, 0)
        return sides if self.linkage.right_id else sides // 2
