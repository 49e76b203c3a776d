from rest_framework import serializers, status, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from linkserver.accounts.permissions import acting_user
from linkserver.datasets.models import Dataset
from linkserver.datasets.services import import_dataset


class DatasetSerializer(serializers.ModelSerializer[Dataset]):
    columns = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Dataset
        fields = ("id", "job", "name", "columns", "roles", "language", "record_count", "imported_at")


class UploadSerializer(serializers.Serializer[None]):
    name = serializers.CharField(max_length=200, allow_blank=True, default="")
    file = serializers.FileField(allow_empty_file=True)  # the import says what is wrong with it


class Datasets(viewsets.ReadOnlyModelViewSet[Dataset]):
    queryset = Dataset.objects.all()
    serializer_class = DatasetSerializer
    view_permission = "datasets.view_dataset"

    def create(self, request: Request) -> Response:
        upload = UploadSerializer(data=request.data)
        upload.is_valid(raise_exception=True)
        dataset = import_dataset(acting_user(request), **upload.validated_data)
        return Response(DatasetSerializer(dataset).data, status.HTTP_202_ACCEPTED)
