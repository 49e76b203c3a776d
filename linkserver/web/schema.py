"""What the OpenAPI schema says of every endpoint."""

from typing import Any

from drf_spectacular.authentication import TokenScheme
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

from linkserver.web.rest import Fields

REFUSALS = {
    "400": "The request is wrong.",
    "401": "There is no valid token.",
    "403": "The token's user may not do this.",
    "404": "Nothing has that id.",
    "409": "The request rests on something that has changed, or that is not ready.",
    "410": "The cursor's run has been replaced.",
    "413": "The request is too large.",
    "429": "The token has made too many requests this minute.",
}


class ErrorSerializer(Fields):
    detail = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        complaints = serializers.DictField(child=serializers.ListField(child=serializers.CharField()))
        return super().get_fields() | {"fields": complaints}  # an attribute of that name is the serializer's own


class HashedTokenScheme(TokenScheme):
    target_class = "linkserver.accounts.authentication.TokenAuthentication"
    priority = 1


class Schema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        query = getattr(self.view, "list_query", None)
        return [query] if query and getattr(self.view, "action", None) == "list" else []

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        if operation := super().get_operation(*args, **kwargs):
            content = {"application/json": {"schema": self.resolve_serializer(ErrorSerializer(), "response").ref}}
            never = ["409", "413"] if self.method == "GET" else []
            never += [] if operation["operationId"] == "links_list" else ["410"]
            for code, description in REFUSALS.items():
                if code not in never:
                    operation["responses"].setdefault(code, {"description": description, "content": content})
        return operation
