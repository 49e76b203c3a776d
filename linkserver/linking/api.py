from typing import Any

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers, status, viewsets
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from linkage_core.errors import InputError, gettext_noop
from linkserver.accounts.permissions import acting_user
from linkserver.datasets.models import Dataset
from linkserver.embeddings.models import Mapping
from linkserver.linking.clusters import cluster_page
from linkserver.linking.configuration import MAX_TOP, METHOD_TITLES
from linkserver.linking.models import Linkage
from linkserver.linking.selectors import readable_run, scores
from linkserver.linking.services import reconfigure, start_linkage
from linkserver.linking.storing import KEPT_FOR_CURSORS, keep
from linkserver.training.models import TrainedModel
from linkserver.web.errors import Gone
from linkserver.web.paging import MAX_PAGE_SIZE, PAGE_SIZE

# Each field of a link, and where a score has it.
LINK_FIELDS = {
    "id": "link_id",
    "left_id": "left__source_id",
    "right_id": "right__source_id",
    "rank": "rank",
    "probability": "probability",
    "match": "answer",
    "status": "status",
    "ask": "ask",
    "decision": "decision",
}


def _optional_row(rows: QuerySet[Any]) -> Any:
    return serializers.PrimaryKeyRelatedField(
        queryset=rows, pk_field=serializers.IntegerField(), allow_null=True, required=False
    )


class LinkageSerializer(serializers.ModelSerializer[Linkage]):
    class Meta:
        model = Linkage
        fields = ("id", "left", "right", "settings", "model", "mapping", "run", "created_at")


class SettingsSerializer(serializers.Serializer[None]):
    method = serializers.ChoiceField(list(METHOD_TITLES), required=False)
    top = serializers.IntegerField(min_value=1, max_value=MAX_TOP, required=False)
    one_to_one = serializers.BooleanField(allow_null=True, required=False)
    model = _optional_row(TrainedModel.objects.all())
    mapping = _optional_row(Mapping.objects.all())
    encoder = serializers.CharField(max_length=200, allow_null=True, required=False)
    translation_column = serializers.CharField(max_length=200, allow_null=True, required=False)
    alpha = serializers.FloatField(required=False)
    beta = serializers.FloatField(required=False)
    gamma = serializers.FloatField(required=False)
    d_max = serializers.FloatField(required=False)


class NewLinkageSerializer(SettingsSerializer):
    left = serializers.PrimaryKeyRelatedField(queryset=Dataset.objects.all(), pk_field=serializers.IntegerField())
    right = serializers.PrimaryKeyRelatedField(
        queryset=Dataset.objects.all(), pk_field=serializers.IntegerField(), allow_null=True, default=None
    )


class Linkages(viewsets.ReadOnlyModelViewSet[Linkage]):
    queryset = Linkage.objects.all()
    serializer_class = LinkageSerializer
    view_permission = "linking.view_linkage"

    def create(self, request: Request) -> Response:
        asked = NewLinkageSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        settings = dict(asked.validated_data)
        linkage, job = start_linkage(acting_user(request), settings.pop("left"), settings.pop("right"), settings)
        return Response(LinkageSerializer(linkage).data | {"job": job.pk}, status.HTTP_202_ACCEPTED)

    def partial_update(self, request: Request, pk: str) -> Response:
        asked = SettingsSerializer(data=request.data, partial=True)
        asked.is_valid(raise_exception=True)
        job = reconfigure(acting_user(request), self.get_object(), asked.validated_data)
        return Response(LinkageSerializer(self.get_object()).data | {"job": job.pk}, status.HTTP_202_ACCEPTED)


class LinkQuerySerializer(serializers.Serializer[None]):
    linkage = serializers.IntegerField()
    cursor = serializers.RegexField(r"^\d{1,18}-\d{1,18}-\d{1,9}$", required=False)  # run, left record, rank
    limit = serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE, default=PAGE_SIZE)


class Links(viewsets.ViewSet):
    view_permission = "linking.view_linkage"

    def list(self, request: Request) -> Response:
        query = LinkQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        asked = query.validated_data
        linkage = get_object_or_404(Linkage.objects.select_related("left", "right"), pk=asked["linkage"])
        run, left, rank = map(int, asked.get("cursor", f"{linkage.run_id or 0}-0-0").split("-"))
        later = scores(linkage, run).filter(Q(left__gt=left) | Q(rank__gt=rank), left__gte=left)
        rows = list(later.values_list(*LINK_FIELDS.values(), "left_id")[: asked["limit"] + 1])
        # Checked last, so that a run deleted meanwhile does not pass for the end of the list.
        if "cursor" in asked and not readable_run(linkage, run):
            raise Gone(gettext_noop("This cursor belongs to a run that has been replaced. Start from the first page."))
        results = [dict(zip(LINK_FIELDS, row, strict=False)) for row in rows[: asked["limit"]]]
        following = None
        if len(rows) > len(results):
            keep(linkage.runs.filter(pk=run), KEPT_FOR_CURSORS)
            cursor = f"{run}-{rows[-2][-1]}-{results[-1]['rank']}"
            following = replace_query_param(request.build_absolute_uri(), "cursor", cursor)
        return Response({"next": following, "results": results})


class ClusterQuerySerializer(LinkQuerySerializer):
    cursor = serializers.IntegerField(min_value=0, max_value=2**31 - 1, default=0)  # type: ignore[assignment]


class Clusters(viewsets.ViewSet):
    view_permission = "linking.view_linkage"

    def list(self, request: Request) -> Response:
        query = ClusterQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        asked = query.validated_data
        linkage = get_object_or_404(Linkage, pk=asked["linkage"])
        if linkage.right_id:
            raise InputError(gettext_noop("Only a linkage that finds duplicates in one dataset has clusters."))
        found, after = cluster_page(linkage, asked["cursor"], asked["limit"])
        return Response(
            {
                "next": after and replace_query_param(request.build_absolute_uri(), "cursor", after),
                "results": [{"id": number, "records": list(map(str, records))} for number, records in found],
            }
        )
