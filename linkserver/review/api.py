from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers, status, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from linkserver.accounts.permissions import acting_user, require
from linkserver.datasets.selectors import record_called
from linkserver.decisions.models import Decision, Verdict
from linkserver.linking.models import Link, Linkage
from linkserver.review.services import decide


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    left_id = serializers.CharField(source="left.source_id")
    right_id = serializers.CharField(source="right.source_id", allow_null=True)
    user = serializers.CharField(source="user.username")

    class Meta:
        model = Decision
        fields = ("id", "left_id", "right_id", "verdict", "note", "user", "created_at")


class NewDecisionSerializer(serializers.Serializer[None]):
    verdict = serializers.ChoiceField(Verdict.choices)
    link = serializers.PrimaryKeyRelatedField(
        queryset=Link.objects.all(), pk_field=serializers.IntegerField(), allow_null=True, default=None
    )
    linkage = serializers.PrimaryKeyRelatedField(
        queryset=Linkage.objects.all(), pk_field=serializers.IntegerField(), allow_null=True, default=None
    )
    left_id = serializers.CharField(allow_null=True, default=None)
    right_id = serializers.CharField(allow_null=True, allow_blank=True, default=None)
    supersedes = serializers.PrimaryKeyRelatedField(
        queryset=Decision.objects.all(), pk_field=serializers.IntegerField(), allow_null=True, required=False
    )
    note = serializers.CharField(max_length=10_000, allow_blank=True, default="")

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


class Decisions(viewsets.ViewSet):
    def create(self, request: Request) -> Response:
        user = acting_user(request)
        require(user, "decisions.add_decision")  # before the complaints, which tell what exists
        asked = NewDecisionSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        return Response(DecisionSerializer(decide(user, **asked.validated_data)).data, status.HTTP_201_CREATED)
