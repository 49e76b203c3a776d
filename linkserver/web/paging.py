"""Lists are `{"next": …, "results": […]}`, paged by key: the last page costs what the first does, and rows that are
added or deleted meanwhile make no other row repeat or go missing."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers, viewsets
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from linkserver.web.rest import ID, Fields, found, query_of


class PageQuery(Fields):
    cursor = serializers.IntegerField(min_value=0, default=0, help_text="As in `next`.")
    limit = serializers.IntegerField(min_value=1, max_value=10_000, default=1000)


class Pages(BasePagination):
    """Tells the schema what `page` answers."""

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        properties = {"next": {"type": ["string", "null"]}, "results": schema}
        return {"type": "object", "required": list(properties), "properties": properties}


def page(request: Request, results: Any, cursor: int | str | None) -> Response:
    following = cursor and replace_query_param(request.build_absolute_uri(), "cursor", cursor)
    return Response({"next": following, "results": results})


class Endpoint(viewsets.GenericViewSet[Any]):
    lookup_value_regex = ID
    pagination_class = Pages
    list_query: type[Fields] = PageQuery

    def get_object(self) -> Any:
        return found(self.get_queryset(), self.kwargs["pk"])


class Rows(Endpoint):
    def list(self, request: Request) -> Response:
        asked = query_of(request, self.list_query)
        cursor, limit = asked.pop("cursor"), asked.pop("limit")
        rows = self.listed(cursor, limit + 1, **asked)
        following = rows[limit - 1].pk if len(rows) > limit else None
        return page(request, self.get_serializer(rows[:limit], many=True).data, following)

    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(self.get_serializer(self.get_object()).data)

    def listed(self, cursor: int, count: int, **lookups: Any) -> Sequence[Any]:
        return list(self.filtered(**lookups).filter(pk__gt=cursor).order_by("pk")[:count])

    def filtered(self, **lookups: Any) -> QuerySet[Any]:
        """Each further field of `list_query` names an ORM lookup, itself or by its `source`."""
        return self.get_queryset().filter(**lookups)
