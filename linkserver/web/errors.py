"""Errors as users read them: translated, and in one shape over REST."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt
from rest_framework import status
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response

from linkage_core.errors import InputError


class Conflict(InputError):
    """The request rests on something that has changed since."""

    status = status.HTTP_409_CONFLICT


class Gone(InputError):
    status = status.HTTP_410_GONE


def translated(error: InputError) -> str:
    return _(error.template) % error.values


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    """`detail` is a sentence, and `fields` holds the complaints about each field of the request."""
    from rest_framework.views import exception_handler  # it reads the settings that name this module

    if isinstance(error, InputError):
        return Response({"detail": translated(error), "fields": {}}, getattr(error, "status", 400))
    if response := exception_handler(error, context):
        fields = dict(_complaints(error.detail)) if isinstance(error, ValidationError) else {}
        detail = " ".join(f"{name}: {' '.join(complaints)}" for name, complaints in fields.items())
        response.data = {"detail": detail or response.data["detail"], "fields": fields}
    return response


def _complaints(detail: Any, *path: str) -> Iterator[tuple[str, list[str]]]:
    """A field inside another is named with dots, as in `records.0.title`."""
    if isinstance(detail, str) or (isinstance(detail, list) and detail and isinstance(detail[0], str)):
        yield ".".join(path) or "body", [detail] if isinstance(detail, str) else detail
    else:
        for name, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
            yield from _complaints(inner, *path, *([] if name == "non_field_errors" else [str(name)]))


def refusal(detail: str, code: int) -> JsonResponse:
    """The same shape, outside a REST view."""
    return JsonResponse({"detail": detail, "fields": {}}, status=code, json_dumps_params={"ensure_ascii": False})


@csrf_exempt
def no_such_endpoint(request: HttpRequest) -> JsonResponse:
    return refusal(_("There is no such endpoint. Addresses end with a slash."), status.HTTP_404_NOT_FOUND)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not request.path.startswith("/api/"):
        return defaults.bad_request(request, exception)
    return refusal(_("The request cannot be read, or it names a host that is not allowed."), 400)


def server_error(request: HttpRequest) -> HttpResponse:
    if not request.path.startswith("/api/"):
        return defaults.server_error(request)
    return refusal(_("The server failed. Its log has the cause."), 500)
