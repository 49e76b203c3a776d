"""Lists are `{"next": …, "results": […]}`, paged by key so that the last page costs what the first does."""

from typing import Any

from rest_framework.pagination import CursorPagination
from rest_framework.response import Response

PAGE_SIZE = 1000
MAX_PAGE_SIZE = 10_000


class PagesById(CursorPagination):
    ordering = "id"
    page_size = PAGE_SIZE
    page_size_query_param = "limit"
    max_page_size = MAX_PAGE_SIZE

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.get_next_link(), "results": data})
