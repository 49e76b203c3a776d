from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from linkserver.accounts.permissions import acting_user, require
from linkserver.datasets.selectors import record_called
from linkserver.decisions.models import Decision, Verdict
from linkserver.decisions.selectors import history
from linkserver.linking.models import Link, Linkage
from linkserver.review.services import LONGEST_NOTE, decide
from linkserver.web.paging import PageQuery, Rows
from linkserver.web.rest import body_of, found, row_field


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    left_id = serializers.CharField(source="left.source_id")
    right_id = serializers.CharField(source="right.source_id", allow_null=True)
    user = serializers.CharField(source="user.username")
    decided_by = serializers.CharField(help_text="The user, or for an imported decision whoever the file names.")
    decided_at = serializers.DateTimeField()

    class Meta:
        model = Decision
        fields = (
            *("id", "left_dataset", "left_id", "right_dataset", "right_id", "verdict", "note"),
            *("user", "created_at", "decided_by", "decided_at", "batch", "batch_kind"),
        )


class NewDecisionSerializer(serializers.Serializer[None]):
    verdict = serializers.ChoiceField(Verdict.choices)
    link = row_field(Link.objects.all(), allow_null=True, default=None)
    linkage = row_field(Linkage.objects.all(), allow_null=True, default=None)
    left_id = serializers.CharField(allow_null=True, default=None)
    right_id = serializers.CharField(allow_null=True, allow_blank=True, default=None)
    supersedes = row_field(Decision.objects.all(), allow_null=True, required=False)
    note = serializers.CharField(max_length=LONGEST_NOTE, allow_blank=True, default="")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """The arguments of `decide`."""
        link, linkage, left_id, right_id = (attrs[name] for name in ("link", "linkage", "left_id", "right_id"))
        if link and linkage in (None, link.linkage) and not left_id and not right_id:
            linkage, left, right = link.linkage, link.left, link.right
        elif linkage and left_id and not link:
            left = record_called(linkage.left, left_id)
            right = record_called(linkage.other, right_id) if right_id else None
        else:
            raise serializers.ValidationError({"link": _("Give either link, or linkage with left_id and right_id.")})
        seen = getattr(attrs["supersedes"], "pk", 0) if "supersedes" in attrs else None
        verdict = Verdict(attrs["verdict"])
        return {
            "linkage": linkage,
            "left": left,
            "right": right,
            "verdict": verdict,
            "seen": seen,
            "note": attrs["note"],
        }


class DecisionQuery(PageQuery):
    linkage = serializers.IntegerField(required=False, help_text="Between its datasets, in either direction.")
    left_id = serializers.CharField(source="left__source_id", required=False)
    right_id = serializers.CharField(source="right__source_id", required=False)
    verdict = serializers.ChoiceField(Verdict.values, required=False)
    batch = serializers.UUIDField(required=False)
    since = serializers.DateTimeField(source="created_at__gte", required=False)


class Decisions(Rows):
    queryset = Decision.objects.select_related("left", "right", "user").defer("left__cells", "right__cells")
    serializer_class = DecisionSerializer
    list_query = DecisionQuery
    view_permission = "decisions.view_decision"

    def filtered(self, **lookups: Any) -> QuerySet[Decision]:
        if "linkage" not in lookups:
            return super().filtered(**lookups)
        linkage = found(Linkage.objects.all(), lookups.pop("linkage"))
        return super().filtered(**lookups) & history(linkage.left, linkage.other)

    @extend_schema(request=NewDecisionSerializer)
    def create(self, request: Request) -> Response:
        """Decide on `link`, or on `left_id` and `right_id` in `linkage`."""
        user = acting_user(request)
        require(user, "decisions.add_decision")  # before the complaints, which tell what exists
        decision = decide(user, **body_of(request, NewDecisionSerializer))
        return Response(DecisionSerializer(decision).data, status.HTTP_201_CREATED)
