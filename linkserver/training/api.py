from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from linkage_core.alignment.annotated import Annotated
from linkserver.accounts.permissions import acting_user
from linkserver.training.models import AnnotatedAlignment, TrainedModel
from linkserver.training.selectors import alignment_lines
from linkserver.training.services import delete_alignment, import_alignments, save_alignments
from linkserver.web.files import download
from linkserver.web.paging import Rows
from linkserver.web.rest import ExactText, Fields, FileSerializer, Roles, body_of


class AlignmentSerializer(Fields):
    """A line of a file of annotated alignments."""

    left = serializers.DictField(child=ExactText(), allow_empty=False)
    right = serializers.DictField(child=ExactText(), allow_empty=False)
    left_roles = Roles(required=False)
    right_roles = Roles(required=False)
    terms = serializers.ListField(
        child=serializers.ListField(min_length=2, max_length=2),
        help_text="Pairs of pieces. A piece is `[column, start, end]` or its text.",
    )


class SavedAlignmentSerializer(AlignmentSerializer):
    id = serializers.IntegerField()
    crosses_languages = serializers.BooleanField()
    saved_at = serializers.DateTimeField()

    def to_representation(self, row: AnnotatedAlignment) -> dict[str, Any]:
        return super().to_representation(
            row.content | {"id": row.pk, "crosses_languages": row.crosses_languages, "saved_at": row.saved_at}
        )


class Alignments(Rows):
    queryset = AnnotatedAlignment.objects.all()
    serializer_class = SavedAlignmentSerializer
    view_permission = "training.view_annotatedalignment"

    @extend_schema(request={"application/json": AlignmentSerializer})
    def create(self, request: Request) -> Response:
        """It replaces any earlier alignment of the same two records."""
        annotated = Annotated.from_json(body_of(request, AlignmentSerializer))
        save_alignments(acting_user(request), [annotated])
        saved = AnnotatedAlignment.objects.get(key=annotated.key)
        return Response(SavedAlignmentSerializer(saved).data, status.HTTP_201_CREATED)

    def destroy(self, request: Request, pk: str) -> Response:
        delete_alignment(acting_user(request), self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(detail=False)
    def export(self, request: Request) -> HttpResponseBase:
        """All of them, as JSON Lines."""
        return download("alignments", "jsonl", alignment_lines())

    @extend_schema(
        request={"multipart/form-data": FileSerializer},
        responses=inline_serializer("ImportedAlignments", {"read": serializers.IntegerField()}),
    )
    @action(["post"], detail=False, url_path="import")
    def read(self, request: Request) -> Response:
        return Response({"read": import_alignments(acting_user(request), **body_of(request, FileSerializer))})


class TrainedModelSerializer(serializers.ModelSerializer[TrainedModel]):
    class Meta:
        model = TrainedModel
        fields = ("id", "name", "job", "crosses_languages", "created_at", "comparison")


class TrainedModels(Rows):
    queryset = TrainedModel.objects.defer("crf", "learned_from")
    serializer_class = TrainedModelSerializer
    view_permission = "training.view_trainedmodel"
