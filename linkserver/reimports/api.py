from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from linkage_core.tables.differences import Difference
from linkserver.accounts.permissions import acting_user
from linkserver.datasets.api import TableFileSerializer
from linkserver.datasets.models import Dataset
from linkserver.reimports.models import KINDS, STATUSES, Change, Reimport
from linkserver.reimports.services import apply_export, compare_export, discard_export
from linkserver.web.paging import PageQuery, Rows
from linkserver.web.rest import body_of, row_field


class ReimportSerializer(serializers.ModelSerializer[Reimport]):
    status = serializers.ChoiceField(STATUSES)
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="added, changed, removed, unchanged")
    column_changes = serializers.DictField(child=serializers.ListField(child=serializers.CharField()))
    layout = serializers.DictField()

    class Meta:
        model = Reimport
        fields = ("id", "dataset", "job", "status", "file_name", "layout", "counts", "column_changes", "flagged")


class NewReimportSerializer(TableFileSerializer):
    dataset = row_field(Dataset.objects.all())


class ReimportQuery(PageQuery):
    dataset = serializers.IntegerField(required=False)


class Reimports(Rows):
    queryset = Reimport.objects.select_related("job")
    serializer_class = ReimportSerializer
    list_query = ReimportQuery
    view_permission = "datasets.view_dataset"

    @extend_schema(request={"multipart/form-data": NewReimportSerializer}, responses={202: ReimportSerializer})
    def create(self, request: Request) -> Response:
        """Compare a newer export with a dataset, which stays as it is until `apply`."""
        reimport = compare_export(acting_user(request), **body_of(request, NewReimportSerializer))
        return Response(ReimportSerializer(reimport).data, status.HTTP_202_ACCEPTED)

    @extend_schema(request=None, responses={202: ReimportSerializer})
    @action(["post"], detail=True)
    def apply(self, request: Request, pk: str) -> Response:
        """Update the dataset and run its linkages again."""
        reimport = apply_export(acting_user(request), self.get_object())
        return Response(ReimportSerializer(reimport).data, status.HTTP_202_ACCEPTED)

    def destroy(self, request: Request, pk: str) -> Response:
        discard_export(acting_user(request), self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)


class ChangeSerializer(serializers.ModelSerializer[Change]):
    record_id = serializers.CharField(source="source_id", help_text="Your own id.")
    values = serializers.SerializerMethodField()
    differences = serializers.SerializerMethodField()

    class Meta:
        model = Change
        fields = ("id", "reimport", "kind", "record_id", "values", "differences")

    def get_values(self, change: Change) -> dict[str, str]:
        return dict(zip(change.reimport.columns, change.cells, strict=True))

    def get_differences(self, change: Change) -> list[dict[str, Any]]:
        return [Difference(*difference)._asdict() for difference in change.differences]


class ChangeQuery(PageQuery):
    reimport = serializers.IntegerField()
    kind = serializers.ChoiceField(list(KINDS), required=False)


class Changes(Rows):
    queryset = Change.objects.filter(kind__in=KINDS).prefetch_related("reimport")
    serializer_class = ChangeSerializer
    list_query = ChangeQuery
    view_permission = "datasets.view_dataset"
