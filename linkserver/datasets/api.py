from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from linkage_core.tables.options import LANGUAGES
from linkage_core.tables.table import Role
from linkserver.accounts.permissions import acting_user
from linkserver.datasets.models import Dataset
from linkserver.datasets.services import import_dataset, rename_dataset
from linkserver.web.paging import Rows
from linkserver.web.rest import Fields, FileSerializer, body_of


class DatasetSerializer(serializers.ModelSerializer[Dataset]):
    columns = serializers.ListField(child=serializers.CharField())
    roles = serializers.ListField(child=serializers.CharField())
    layout = serializers.DictField(help_text="How the file was read: its format, encoding, sheet and so on.")

    class Meta:
        model = Dataset
        fields = (
            "id",
            "job",
            "name",
            "columns",
            "roles",
            "language",
            "layout",
            "picture_column",
            "page_column",
            "record_count",
            "imported_at",
        )


def _guessed(help_text: str) -> serializers.CharField:
    return serializers.CharField(max_length=200, allow_blank=True, required=False, help_text=help_text)


class TableFileSerializer(FileSerializer):
    sheet = _guessed("Needed only if several sheets hold records.")
    encoding = _guessed("Such as utf-8, cp932, euc-jp or cp1252.")
    separator = _guessed("A character, `tab`, or `none` for one record on each line.")
    header_row = serializers.IntegerField(min_value=0, required=False, help_text="0 if no row names the columns.")


class UploadSerializer(TableFileSerializer):
    name = serializers.CharField(max_length=200, allow_blank=True, default="")
    id_column = _guessed("The column with your own ids.")
    language = serializers.ChoiceField(LANGUAGES, required=False)
    roles = serializers.ListField(
        child=serializers.RegexField(f"^.+=({'|'.join(Role)})$", max_length=300),
        required=False,
        help_text="Each as `COLUMN=ROLE`.",
    )

    def validate_roles(self, roles: list[str]) -> dict[str, str]:
        return {column: role for column, _, role in (written.rpartition("=") for written in roles)}


class NameSerializer(Fields):
    name = serializers.CharField(max_length=200)


class Datasets(Rows):
    queryset = Dataset.objects.all()
    serializer_class = DatasetSerializer
    view_permission = "datasets.view_dataset"

    @extend_schema(request={"multipart/form-data": UploadSerializer}, responses={202: DatasetSerializer})
    def create(self, request: Request) -> Response:
        dataset = import_dataset(acting_user(request), **body_of(request, UploadSerializer))
        return Response(DatasetSerializer(dataset).data, status.HTTP_202_ACCEPTED)

    @extend_schema(request=NameSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        dataset = self.get_object()
        name = body_of(request, NameSerializer, partial=True).get("name", dataset.name)
        return Response(DatasetSerializer(rename_dataset(acting_user(request), dataset, name)).data)
