from django.db.models import Q
from django.shortcuts import get_object_or_404
from rest_framework import serializers, status, viewsets
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from linkage_core.errors import gettext_noop
from linkserver.accounts.permissions import acting_user
from linkserver.datasets.models import Dataset
from linkserver.linking.models import Linkage
from linkserver.linking.selectors import readable_run, scores
from linkserver.linking.services import start_linkage
from linkserver.linking.storing import KEPT_FOR_CURSORS, keep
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


class LinkageSerializer(serializers.ModelSerializer[Linkage]):
    class Meta:
        model = Linkage
        fields = ("id", "left", "right", "settings", "run", "created_at")


class NewLinkageSerializer(serializers.Serializer[None]):
    left = serializers.PrimaryKeyRelatedField(queryset=Dataset.objects.all(), pk_field=serializers.IntegerField())
    right = serializers.PrimaryKeyRelatedField(
        queryset=Dataset.objects.all(), pk_field=serializers.IntegerField(), allow_null=True, default=None
    )
    top = serializers.IntegerField(min_value=1, max_value=100, required=False)
    one_to_one = serializers.BooleanField(allow_null=True, required=False)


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
