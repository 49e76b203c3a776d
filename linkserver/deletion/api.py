"""The endpoints of datasets and linkages, with `DELETE` added."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from linkserver.accounts.permissions import acting_user
from linkserver.datasets import api as datasets
from linkserver.deletion.services import Unconfirmed, delete_dataset, delete_linkage
from linkserver.linking import api as linking
from linkserver.web.errors import translated
from linkserver.web.rest import Fields, query_of


class Confirmation(Fields):
    confirm = serializers.IntegerField(min_value=0, required=False, help_text="`decisions`, as the 409 gave it.")


class Datasets(datasets.Datasets):
    @extend_schema(parameters=[Confirmation])
    def destroy(self, request: Request, pk: str) -> Response:
        """Its linkages and its decisions go with it. If it has any, the answer is 409 until that is confirmed."""
        return _deleted(request, delete_dataset, self.get_object())


class Linkages(linking.Linkages):
    @extend_schema(parameters=[Confirmation])
    def destroy(self, request: Request, pk: str) -> Response:
        """Its decisions are kept. If it has any, the answer is 409 until that is confirmed."""
        return _deleted(request, delete_linkage, self.get_object())


def _deleted(request: Request, delete: Callable[[User, Any, int | None], None], row: Any) -> Response:
    try:
        delete(acting_user(request), row, query_of(request, Confirmation).get("confirm"))
    except Unconfirmed as question:
        how = _("To go ahead, repeat the request with ?confirm=%(decisions)s.") % question.values
        detail, count = f"{translated(question)} {how}", question.values["decisions"]
        return Response({"detail": detail, "fields": {}, "decisions": count}, question.status)
    return Response(status=status.HTTP_204_NO_CONTENT)
