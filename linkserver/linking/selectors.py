"""Reading a run's scores with the decisions laid over them. A decision shows at once, long before any refit."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Case, Exists, F, IntegerField, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Cast, Coalesce, Floor, Least
from django.db.models.lookups import Exact

from linkage_core.evidence import AlignedTerms
from linkserver.database import among
from linkserver.datasets.models import Record
from linkserver.decisions.models import BatchKind, Decision, Standing, Verdict
from linkserver.jobs.models import ACTIVE
from linkserver.linking.models import Link, Linkage, Publication, Run, Score

STATUSES = {Verdict.ACCEPT: "accepted", Verdict.REJECT: "rejected", Verdict.RELATED: "related"}
PROPOSED = "proposed"
PERCENT = Least(Cast(Floor(F("probability") * 100), IntegerField()), 99)


def active_runs(linkage: Linkage) -> QuerySet[Run]:
    return linkage.runs.filter(job__status__in=ACTIVE).select_related("job").defer("labels").order_by("pk")


def readable_run(linkage: Linkage, run_id: int) -> Run | None:
    """A run that users see, or saw not long ago."""
    return linkage.runs.filter(pk=run_id, published_at__isnull=False).defer("labels").first()


def scores(linkage: Linkage, run_id: int | None) -> QuerySet[Any]:
    """In order, `with_decisions`, and each with the `answer` on whether it is a match."""
    answer = Case(When(status=PROPOSED, then=F("match")), default=Q(status=STATUSES[Verdict.ACCEPT]))
    listed = with_decisions(Score.objects.filter(run=run_id or 0), linkage)
    return listed.annotate(answer=answer).order_by("left_id", "rank")


def evidence_for(linkage: Linkage, left: Record, right: Record) -> list[AlignedTerms]:
    """What the visible run aligned, if it lists the pair."""
    score = linkage.scores.filter(left=left, right=right).first()
    return score.aligned_terms(linkage) if score else []


def on_the_right(linkage: Linkage, records: Iterable[Any]) -> Q:
    """For scores, in place of `right__in`, which no index of theirs serves."""
    return among("left", proposing(linkage, records)) & Q(right__in=records)


def proposing(linkage: Linkage, records: Iterable[Any]) -> QuerySet[Any]:
    """The keys of the left records that have had one of these as a candidate."""
    return Link.objects.filter(linkage=linkage, right__in=records).values("left")


def touched(linkage: Linkage, **lookups: Any) -> QuerySet[Any]:
    """The keys of the left records on whose links such a standing bears. It spares working out every link's status."""
    alone = Standing.objects.filter(record_dataset=linkage.other, partner_dataset=linkage.left_id, partner=None)
    own = from_left(linkage).filter(**lookups).values("record")
    return own.union(proposing(linkage, alone.filter(**lookups).values("record")))


def with_decisions(pairs: QuerySet[Any], linkage: Linkage) -> QuerySet[Any]:
    """Rows that have a `left` and a `right`, each with its `status` and its latest `decision`.

    That is `outdated` if one of the records has changed since, and `in_bulk` if nobody saw the pair.
    """
    pair = Standing.objects.filter(record=OuterRef("left"), partner_dataset=linkage.other, partner=OuterRef("right"))
    alone = Standing.objects.filter(
        Q(record=OuterRef("left"), partner_dataset=linkage.other)
        | Q(record=OuterRef("right"), partner_dataset=linkage.left),
        partner=None,
    )
    named = Case(*(When(verdict=verdict, then=Value(status)) for verdict, status in STATUSES.items()))
    undecided = Case(
        When(Exists(alone.filter(verdict=Verdict.NO_PARTNER)), then=Value(STATUSES[Verdict.REJECT])),
        default=Value(PROPOSED),
    )
    return pairs.annotate(
        status=Coalesce(Subquery(pair.values_list(named)), undecided),
        decision=Subquery((pair | alone).order_by("-decision_id").values("decision_id")[:1]),
        # Not `Exists`, for which PostgreSQL would read every standing before it gave the first row.
        outdated=Coalesce(Subquery(pair.values("outdated")), False),
        in_bulk=Coalesce(Subquery(pair.values_list(Exact(F("decision__batch_kind"), BatchKind.BULK))), False),
    )


def with_change_times(listed: QuerySet[Any], linkage: Linkage) -> QuerySet[Any]:
    """`scores` with `changed_at`: when the link was last decided on, or else first proposed."""
    decided = Decision.objects.filter(pk=OuterRef("decision")).values("created_at")
    shown = Publication.objects.filter(linkage=linkage, last_link__gte=OuterRef("link")).order_by("last_link")
    return listed.annotate(changed_at=Coalesce(Subquery(decided), Subquery(shown.values("published_at")[:1])))


def likely_links(linkage: Linkage) -> QuerySet[Any]:
    """The undecided matches, each with its `percent`."""
    left, right = (dataset.records.retired() for dataset in (linkage.left, linkage.other))
    matches = scores(linkage, linkage.run_id).filter(match=True, status=PROPOSED).order_by()
    return matches.exclude(left__in=left).exclude(right__in=right).annotate(percent=PERCENT)


def from_left(linkage: Linkage) -> QuerySet[Standing]:
    """Unlike `standings` it reads no record, and so has a pair of duplicates from both sides."""
    return Standing.objects.filter(record_dataset=linkage.left_id, partner_dataset=linkage.other)
