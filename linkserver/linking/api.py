from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from linkserver.accounts.permissions import acting_user
from linkserver.datasets.models import Dataset
from linkserver.embeddings.models import Mapping
from linkserver.jobs.models import Job, Status
from linkserver.linking.clusters import cluster_page, require_clusters
from linkserver.linking.configuration import MAX_TOP, METHOD_TITLES
from linkserver.linking.models import Linkage, Run
from linkserver.linking.services import reconfigure, start_linkage
from linkserver.training.models import TrainedModel
from linkserver.web.paging import Endpoint, PageQuery, Rows, page
from linkserver.web.rest import Fields, body_of, found, query_of, row_field


class LinkageSerializer(serializers.ModelSerializer[Linkage]):
    class Meta:
        model = Linkage
        fields = ("id", "left", "right", "settings", "model", "mapping", "run", "created_at")


class StartedLinkageSerializer(LinkageSerializer):
    job = serializers.IntegerField(read_only=True)

    class Meta(LinkageSerializer.Meta):
        fields = (*LinkageSerializer.Meta.fields, "job")  # type: ignore[assignment]


class SettingsSerializer(Fields):
    method = serializers.ChoiceField(list(METHOD_TITLES), required=False)
    top = serializers.IntegerField(min_value=1, max_value=MAX_TOP, required=False)
    one_to_one = serializers.BooleanField(allow_null=True, required=False)
    model = row_field(TrainedModel.objects.all(), allow_null=True, required=False)
    mapping = row_field(Mapping.objects.all(), allow_null=True, required=False)
    encoder = serializers.CharField(max_length=200, allow_null=True, required=False)
    translation_column = serializers.CharField(max_length=200, allow_null=True, required=False)
    alpha = serializers.FloatField(required=False)
    beta = serializers.FloatField(required=False)
    gamma = serializers.FloatField(required=False)
    d_max = serializers.FloatField(required=False)


class NewLinkageSerializer(SettingsSerializer):
    left = row_field(Dataset.objects.all())
    right = row_field(Dataset.objects.all(), allow_null=True, default=None)


class Linkages(Rows):
    queryset = Linkage.objects.all()
    serializer_class = LinkageSerializer
    view_permission = "linking.view_linkage"

    @extend_schema(request=NewLinkageSerializer, responses={202: StartedLinkageSerializer})
    def create(self, request: Request) -> Response:
        """Link two datasets, or without `right` find the duplicates in one."""
        settings = body_of(request, NewLinkageSerializer)
        return _started(*start_linkage(acting_user(request), settings.pop("left"), settings.pop("right"), settings))

    @extend_schema(request=SettingsSerializer, responses={202: StartedLinkageSerializer})
    def partial_update(self, request: Request, pk: str) -> Response:
        """Change some settings, and run again."""
        job = reconfigure(acting_user(request), self.get_object(), body_of(request, SettingsSerializer, partial=True))
        return _started(self.get_object(), job)


def _started(linkage: Linkage, job: Job) -> Response:
    return Response(LinkageSerializer(linkage).data | {"job": job.pk}, status.HTTP_202_ACCEPTED)


class RunSerializer(serializers.ModelSerializer[Run]):
    status = serializers.ChoiceField(Status.values, source="job.status")

    class Meta:
        model = Run
        fields = ("id", "linkage", "job", "status", "settings", "started_at", "published_at")


class ByLinkage(PageQuery):
    linkage = serializers.IntegerField(required=False)


class Runs(Rows):
    """A run is deleted some time after another has replaced it."""

    queryset = Run.objects.select_related("job").defer("labels", "knowledge")
    serializer_class = RunSerializer
    list_query = ByLinkage
    view_permission = "linking.view_linkage"


class ClusterSerializer(Fields):
    id = serializers.IntegerField()
    records = serializers.ListField(child=serializers.CharField())


class ClusterQuery(PageQuery):
    linkage = serializers.IntegerField()


class Clusters(Endpoint):
    """A deduplication's groups, under numbers that outlast the runs."""

    serializer_class = ClusterSerializer
    list_query = ClusterQuery
    view_permission = "linking.view_linkage"

    def list(self, request: Request) -> Response:
        asked = query_of(request, ClusterQuery)
        linkage = found(Linkage.objects.all(), asked["linkage"])
        require_clusters(linkage)
        listed, after = cluster_page(linkage, asked["cursor"], asked["limit"])
        return page(request, [{"id": number, "records": list(map(str, records))} for number, records in listed], after)
