from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from linkserver.accounts.permissions import acting_user
from linkserver.datasets.models import Dataset
from linkserver.datasets.services import delete_dataset, import_dataset, rename_dataset
from linkserver.web.paging import Rows
from linkserver.web.rest import Fields, body_of


class DatasetSerializer(serializers.ModelSerializer[Dataset]):
    columns = serializers.ListField(child=serializers.CharField())
    roles = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Dataset
        fields = ("id", "job", "name", "columns", "roles", "language", "record_count", "imported_at")


class UploadSerializer(serializers.Serializer[None]):
    name = serializers.CharField(max_length=200, allow_blank=True, default="")
    file = serializers.FileField(allow_empty_file=True)  # the import says what is wrong with it


class NameSerializer(Fields):
    name = serializers.CharField(max_length=200)


class Datasets(Rows):
    queryset = Dataset.objects.all()
    serializer_class = DatasetSerializer
    view_permission = "datasets.view_dataset"

    @extend_schema(request={"multipart/form-data": UploadSerializer}, responses={202: DatasetSerializer})
    def create(self, request: Request) -> Response:
        upload = UploadSerializer(data=request.data)
        upload.is_valid(raise_exception=True)
        dataset = import_dataset(acting_user(request), **upload.validated_data)
        return Response(DatasetSerializer(dataset).data, status.HTTP_202_ACCEPTED)

    @extend_schema(request=NameSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        dataset = self.get_object()
        name = body_of(request, NameSerializer, partial=True).get("name", dataset.name)
        return Response(DatasetSerializer(rename_dataset(acting_user(request), dataset, name)).data)

    def destroy(self, request: Request, pk: str) -> Response:
        delete_dataset(acting_user(request), self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)
