from typing import Any

from django.http import Http404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from linkage_core.errors import gettext_noop
from linkserver.linking.link_filters import filtered
from linkserver.linking.link_orders import ORDERS
from linkserver.linking.models import Link, Linkage
from linkserver.linking.selectors import (
    PROPOSED,
    STATUSES,
    readable_run,
)
from linkserver.linking.storing import KEPT_FOR_CURSORS, keep
from linkserver.web.errors import Gone
from linkserver.web.paging import Endpoint, PageQuery, page
from linkserver.web.rest import EvidenceSerializer, Fields, Probability, found, query_of

ALL_STATUSES = [PROPOSED, *STATUSES.values()]


class LinkSerializer(Fields):
    id = serializers.IntegerField(source="link_id", help_text="The same in every run.")
    left_id = serializers.CharField(source="left__source_id")
    right_id = serializers.CharField(source="right__source_id")
    rank = serializers.IntegerField()
    probability = Probability()
    match = serializers.BooleanField(source="answer")
    status = serializers.ChoiceField(ALL_STATUSES)
    ask = serializers.IntegerField(allow_null=True, help_text="Its place in the review queue.")
    decision = serializers.IntegerField(allow_null=True, help_text="The latest that bears on it.")
    outdated = serializers.BooleanField(help_text="A newer export has changed a record since that decision.")
    in_bulk = serializers.BooleanField(help_text="It was accepted with many others, unseen.")
    changed_at = serializers.DateTimeField(allow_null=True, help_text="When it was last decided on, or first proposed.")


class ExplainedLinkSerializer(LinkSerializer):
    evidence = EvidenceSerializer(many=True)


# Rows are read as tuples, since a serializer would take longer than the query.
SOURCES = {name: str(field.source) for name, field in LinkSerializer().fields.items()}


class LinkQuery(PageQuery):
    linkage = serializers.IntegerField()
    # A run, a left record and a rank.
    cursor: Any = serializers.RegexField(r"^[0-9]{1,18}-[0-9]{1,18}-[0-9]{1,9}$", required=False)
    order = serializers.ChoiceField(list(ORDERS), default="record")
    left_id = serializers.CharField(required=False)
    right_id = serializers.CharField(required=False)
    record_id = serializers.CharField(required=False, help_text="On either side.")
    status = serializers.ListField(child=serializers.ChoiceField(ALL_STATUSES), source="status__in", required=False)
    match = serializers.BooleanField(source="answer", required=False)
    min_probability = Probability(source="probability__gte", required=False)
    max_probability = Probability(source="probability__lte", required=False)
    changed_since = serializers.DateTimeField(source="changed_at__gte", required=False)


class Links(Endpoint):
    queryset = Link.objects.select_related("linkage__left", "linkage__right", "left", "right")
    serializer_class = LinkSerializer
    list_query = LinkQuery
    view_permission = "linking.view_linkage"

    def list(self, request: Request) -> Response:
        """The latest finished run. `next` stays on the run that the first page came from."""
        asked = query_of(request, LinkQuery)
        linkage = found(Linkage.objects.select_related("left", "right"), asked.pop("linkage"))
        cursor, limit, order = asked.pop("cursor", None), asked.pop("limit"), asked.pop("order")
        run, *last = map(int, cursor.split("-")) if cursor else [linkage.run_id or 0]
        rows: list[Any] = []
        for part in ORDERS[order](linkage, run, asked, last, limit + 1):
            rows += part.values_list(*SOURCES.values(), "left_id")[: limit + 1 - len(rows)]
            if len(rows) > limit:
                break
        # Checked last, so that a run deleted meanwhile does not pass for the end of the list.
        if cursor and not readable_run(linkage, run):
            raise Gone(gettext_noop("This cursor belongs to a run that has been replaced. Start from the first page."))
        results = [dict(zip(SOURCES, row, strict=False)) for row in rows[:limit]]
        if len(rows) == len(results):
            return page(request, results, None)
        keep(linkage.runs.filter(pk=run), KEPT_FOR_CURSORS)
        return page(request, results, f"{run}-{rows[-2][-1]}-{results[-1]['rank']}")

    @extend_schema(responses=ExplainedLinkSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        link = self.get_object()
        linkage = link.linkage
        listed = filtered(linkage, linkage.run_id, left=link.left, link=link)
        row, score = listed.values_list(*SOURCES.values()).first(), listed.first()
        if not (row and score):
            raise Http404(_("The latest run does not list this link."))
        values = link.left.by_column(linkage.left), link.right.by_column(linkage.other)
        evidence = [terms.quoting(*values) for terms in score.aligned_terms(linkage)]
        return Response(dict(zip(SOURCES, row, strict=True)) | {"evidence": evidence})
