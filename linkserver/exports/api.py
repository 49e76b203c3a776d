from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from linkage_core.exports.linked_data import PREDICATES
from linkserver.accounts.permissions import acting_user
from linkserver.exports.choices import FORMATS, SIDES, Choices
from linkserver.exports.downloads import export
from linkserver.exports.importing import import_decisions
from linkserver.linking.models import Linkage
from linkserver.web.files import download
from linkserver.web.rest import Fields, FileSerializer, Probability, body_of, found, query_of, row_field


class ExportQuery(Fields):
    format = serializers.ChoiceField(list(FORMATS), default=Choices.format)
    min_probability = Probability(required=False, help_text="Adds the proposals from this probability, as unreviewed.")
    all_verdicts = serializers.BooleanField(default=False, help_text="For a list of pairs and JSON Lines.")
    side = serializers.ChoiceField(SIDES, default=Choices.side, help_text="Whose table.")
    predicate = serializers.ChoiceField(PREDICATES, default=Choices.predicate)
    left_namespace = serializers.CharField(required=False, max_length=200, help_text="The start of its records' IRIs.")
    right_namespace = serializers.CharField(required=False, max_length=200)


class Export(APIView):
    view_permission = "linking.view_linkage"

    @extend_schema(parameters=[ExportQuery], responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """By default, the accepted links."""
        choices = Choices(**query_of(request, ExportQuery))
        return download(*export(acting_user(request), found(Linkage.objects.all(), pk), choices))


class DecisionFileSerializer(FileSerializer):
    linkage = row_field(Linkage.objects.all())
    skip_unknown = serializers.BooleanField(default=False, help_text="Leave out records that are not here.")


class ImportedDecisionsSerializer(Fields):
    added = serializers.IntegerField()
    known = serializers.IntegerField()
    skipped = serializers.IntegerField()


class DecisionImport(APIView):
    @extend_schema(request={"multipart/form-data": DecisionFileSerializer}, responses=ImportedDecisionsSerializer)
    def post(self, request: Request) -> Response:
        """Take in a download of the format `decisions`."""
        return Response(import_decisions(acting_user(request), **body_of(request, DecisionFileSerializer))._asdict())
