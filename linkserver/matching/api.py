from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from linkage_core.matching.records import lone_record
from linkage_core.tables.limits import MAX_COLUMNS
from linkage_core.task import Settings
from linkserver.accounts.permissions import acting_user
from linkserver.datasets.models import Dataset
from linkserver.linking.configuration import MAX_TOP
from linkserver.matching.services import MAX_RECORDS, align, match
from linkserver.training.models import TrainedModel
from linkserver.web.rest import EvidenceSerializer, ExactText, Fields, Probability, Roles, body_of, found, row_field


class Values(serializers.DictField):
    """A record, as its values by column."""

    child = ExactText(allow_null=True)

    def to_internal_value(self, data: Any) -> dict[str, str]:
        values = {name: text or "" for name, text in super().to_internal_value(data).items()}
        if not 0 < len(values) <= MAX_COLUMNS:
            raise serializers.ValidationError(_("A record has 1 to %(limit)s columns.") % {"limit": MAX_COLUMNS})
        return values


class MatchSerializer(Fields):
    records = serializers.ListField(child=Values(), min_length=1, max_length=MAX_RECORDS)
    roles = Roles(default=dict)
    top = serializers.IntegerField(min_value=1, max_value=MAX_TOP, default=Settings.top)
    model = row_field(TrainedModel.objects.all(), allow_null=True, default=None)


class CandidateSerializer(Fields):
    right_id = serializers.CharField()
    rank = serializers.IntegerField()
    probability = Probability()
    match = serializers.BooleanField()
    values = Values()
    evidence = EvidenceSerializer(many=True)


class RankingSerializer(Fields):
    language = serializers.CharField(help_text="That the record was taken to be in.")
    roles = Roles()
    candidates = CandidateSerializer(many=True)


class RankingsSerializer(Fields):
    results = RankingSerializer(many=True, help_text="One for each record, in order.")


class Match(APIView):
    @extend_schema(request={"application/json": MatchSerializer}, responses=RankingsSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Rank a dataset's records against each of some that are not stored."""
        ranked = match(acting_user(request), found(Dataset.objects.all(), pk), **body_of(request, MatchSerializer))
        results = [
            {
                "language": query.language,
                "roles": query.roles,
                "candidates": [
                    link._asdict()
                    | {"values": values, "evidence": [terms.quoting(query.values, values) for terms in link.evidence]}
                    for link, values in candidates
                ],
            }
            for query, candidates in ranked
        ]
        return Response(RankingsSerializer({"results": results}).data)


class PairSerializer(Fields):
    left = Values()
    right = Values()
    left_roles = Roles(default=dict)
    right_roles = Roles(default=dict)
    model = row_field(TrainedModel.objects.all(), allow_null=True, default=None)


class AlignedSerializer(Fields):
    left_roles = Roles()
    right_roles = Roles()
    evidence = EvidenceSerializer(many=True)


class Align(APIView):
    @extend_schema(request={"application/json": PairSerializer}, responses=AlignedSerializer)
    def post(self, request: Request) -> Response:
        """The pieces of two records that say the same, in one language or two."""
        asked = body_of(request, PairSerializer)
        left, right = (lone_record(asked[side], asked[f"{side}_roles"]) for side in ("left", "right"))
        aligned = align(acting_user(request), left, right, asked["model"])
        evidence = [terms.quoting(left.values, right.values) for terms in aligned]
        return Response({"left_roles": left.roles, "right_roles": right.roles, "evidence": evidence})
