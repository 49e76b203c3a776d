"""All that the review page says about one record, read in a fixed number of queries."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import Q

from linkage_core.evidence import AlignedTerms
from linkserver.datasets.models import Record
from linkserver.decisions.models import Standing, Verdict
from linkserver.linking.models import Linkage
from linkserver.linking.selectors import PROPOSED, on_the_right, scores
from linkserver.reimports.models import Change
from linkserver.reimports.selectors import changes_since
from linkserver.review.highlighting import Marked, mark
from linkserver.review.history import Entry, histories
from linkserver.review.reading import shown_cells, years_apart


@dataclass
class Candidate:
    partner: Record
    score: Any  # None for one that was found by searching
    marked: Marked
    years_apart: int | None
    heading: str
    web_page: str
    history: list[Entry] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)  # that put its decision in doubt
    taken_by: list[Record] = field(default_factory=list)  # the other records for which it is accepted

    @property
    def status(self) -> str:
        return self.score.status if self.score else PROPOSED


class Sheet:
    """With `found`, those records stand in for the run's candidates."""

    def __init__(self, linkage: Linkage, record: Record, found: Sequence[Record] | None = None) -> None:
        self.linkage, self.record = linkage, record
        self.cells = shown_cells(record, linkage.left)
        self.heading, self.web_page = record.heading(linkage.left), record.web_page(linkage.left)
        self.plain = mark(self.cells, [], []).left
        # Read first: whatever is decided while the rest is being read then counts as not seen.
        own = list(Standing.objects.filter(record=record, partner_dataset=linkage.other).select_related("decision"))
        self.no_partner = any(standing.verdict == Verdict.NO_PARTNER for standing in own)
        proposed, history = self._proposed(), histories(record, linkage.other)
        if found is None:  # a pair with only a note or an undone decision may be in no run
            found = [partner for partner in proposed | history if partner]
        self.candidates = [proposed.get(partner) or self._beside(partner) for partner in found]
        theirs = self._standings_of_candidates()
        self.seen = max((one.decision_id for one in [*own, *theirs] if one in own or not one.partner), default=0)

        changes = changes_since([standing for standing in own if standing.outdated])
        self.history, self.changes = history[None], changes[None]
        for candidate in self.candidates:
            key = candidate.partner.pk
            candidate.history, candidate.changes = history[candidate.partner], changes[key]
            candidate.taken_by = [one.partner for one in theirs if one.record_id == key and one.partner]

    @cached_property
    def most_useful(self) -> Candidate | None:
        asked = (one for one in self.candidates if one.status == PROPOSED and one.score and one.score.ask)
        return min(asked, key=lambda candidate: candidate.score.ask, default=None)

    @cached_property
    def why_none(self) -> str:
        missing = self.linkage.without_candidates.filter(record=self.record).first()
        return missing.reason if missing else ""

    def _proposed(self) -> dict[Record, Candidate]:
        linkage = self.linkage
        listed = scores(linkage, linkage.run_id).select_related("left", "right")
        found = [self._beside(one.right, one, one.aligned_terms(linkage)) for one in listed.filter(left=self.record)]
        if linkage.right is None:  # a pair of duplicates is stored once, under the smaller id
            for score in listed.filter(on_the_right(linkage, [self.record])):
                terms = [AlignedTerms._make(one[3:6] + one[:3] + one[6:]) for one in score.aligned_terms(linkage)]
                found.append(self._beside(score.left, score, terms))
            found.sort(key=lambda candidate: -candidate.score.probability)
        return {candidate.partner: candidate for candidate in found}

    def _beside(self, partner: Record, score: Any = None, terms: Sequence[AlignedTerms] = ()) -> Candidate:
        dataset = self.linkage.other
        theirs = shown_cells(partner, dataset)
        marked, apart = mark(self.cells, theirs, terms), years_apart(self.cells, theirs)
        return Candidate(partner, score, marked, apart, partner.heading(dataset), partner.web_page(dataset))

    def _standings_of_candidates(self) -> list[Standing]:
        """Their other accepted links, and what was said of them alone."""
        keys = [candidate.partner.pk for candidate in self.candidates]
        theirs = Standing.objects.filter(record__in=keys, partner_dataset=self.linkage.left)
        theirs = theirs.filter(Q(partner=None) | Q(verdict=Verdict.ACCEPT)).exclude(partner=self.record)
        return list(theirs.select_related("partner").order_by("decision_id"))
