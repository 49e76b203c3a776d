"""The service's endpoints. A browser calls them from OpenRefine's own address, so each allows any origin."""

import io
from collections.abc import Callable
from functools import wraps
from typing import Any

from csp.decorators import csp_replace
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import re_path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods
from rest_framework.exceptions import ParseError, Throttled

from linkage_core.errors import InputError
from linkage_core.tables.table import Role
from linkserver.accounts.request_rate import admit
from linkserver.database import to_json
from linkserver.datasets.models import ROLE_TITLES
from linkserver.datasets.searching import holding, search
from linkserver.matching.services import MAX_RECORDS
from linkserver.reconcile.models import ServiceToken
from linkserver.reconcile.queries import entity, reconcile, record_type
from linkserver.reconcile.services import valid_token
from linkserver.web.errors import refusal, translated
from linkserver.web.limits import ShallowJSONParser

SUGGESTIONS = 10
ANY_ORIGIN = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}

Endpoint = Callable[[HttpRequest, ServiceToken], HttpResponse | dict[str, Any]]


def address(request: HttpRequest, secret: str) -> str:
    return request.build_absolute_uri(reverse("reconcile", args=[secret]))


def served(endpoint: Endpoint) -> Callable[..., HttpResponse]:
    def answer(request: HttpRequest, secret: str) -> HttpResponse:
        if request.method == "OPTIONS":
            return HttpResponse(status=204)
        if (token := valid_token(secret)) is None:
            return refusal(_("This address is wrong or has been revoked."), 401)
        try:
            admit(token)
            given = endpoint(request, token)
        except Throttled as error:
            response = refusal(str(error.detail), error.status_code)
            response["Retry-After"] = error.wait  # type: ignore[attr-defined]
            return response
        except InputError as error:
            return refusal(translated(error), getattr(error, "status", 400))
        return JsonResponse(given, json_dumps_params={"ensure_ascii": False}) if isinstance(given, dict) else given

    @csrf_exempt  # it reads no cookie and changes nothing
    @never_cache
    @require_http_methods(["GET", "HEAD", "POST", "OPTIONS"])
    @wraps(endpoint)
    def view(request: HttpRequest, secret: str) -> HttpResponse:
        response = answer(request, secret)
        for name, value in ANY_ORIGIN.items():
            response[name] = value
        return response

    return view


@served
def service(request: HttpRequest, token: ServiceToken) -> HttpResponse | dict[str, Any]:
    written = request.POST.get("queries", request.GET.get("queries"))
    if written is None and request.method != "POST":
        return _manifest(request.build_absolute_uri(request.path).rstrip("/"), token)
    try:
        batch = ShallowJSONParser().parse(io.BytesIO((written or "").encode()))
    except ParseError:
        batch = None
    if not isinstance(batch, dict):
        return refusal(_("Send the form field “queries” with a JSON object."), 400)
    if len(batch) > MAX_RECORDS:
        return refusal(_("Send at most %(limit)s queries at a time.") % {"limit": MAX_RECORDS}, 413)
    return {key: {"result": reconcile(token.user, token.dataset, query)} for key, query in batch.items()}


def _manifest(base: str, token: ServiceToken) -> dict[str, Any]:
    shown = {"url": f"{base}/preview?id={{{{id}}}}"}
    return {
        "versions": ["0.1", "0.2"],
        "name": f"{token.dataset} (linkserver)",
        "identifierSpace": token.dataset.namespace,
        "schemaSpace": "https://schema.org/Thing",
        "defaultTypes": [record_type(token.dataset)],
        "view": shown,
        "preview": shown | {"width": 440, "height": 220},
        "suggest": {
            kind: {"service_url": base, "service_path": f"/suggest/{kind}"} for kind in ("entity", "property", "type")
        },
        "batchSize": MAX_RECORDS,
    }


@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})
@served
def preview(request: HttpRequest, token: ServiceToken) -> HttpResponse:
    dataset = token.dataset
    record = dataset.records.filter(source_id=_given(request, "id")).first()
    context: dict[str, Any] = {"dataset": dataset, "record": record}
    if record:
        heading = record.heading(dataset)
        cells = sorted(record.described(dataset), key=lambda cell: cell.role in (Role.OTHER, Role.IGNORED))
        context |= {"heading": heading, "cells": [cell for cell in cells if cell.text != heading]}
    return render(request, "reconcile/preview.html", context, status=200 if record else 404)


@served
def suggest_entity(request: HttpRequest, token: ServiceToken) -> dict[str, Any]:
    """An id comes first, then the records with a value that is the text, and then those with one that starts so."""
    dataset, prefix = token.dataset, _given(request, "prefix").strip()[:200]
    current, quoted = dataset.records.current(), to_json(prefix)
    closeness = Case(
        When(source_id=prefix, then=0), When(text__icontains=quoted, then=1), When(text__icontains=quoted[:-1], then=2)
    )
    found = search(dataset, current, prefix) | holding(current, "").filter(source_id=prefix)
    records = found.order_by(closeness, "source_id")[_window(request)]
    return {"result": [entity(record, dataset) | {"notable": [record_type(dataset)]} for record in records]}


@served
def suggest_property(request: HttpRequest, token: ServiceToken) -> dict[str, Any]:
    """A column is found by its role too, so that “artist” finds 絵師."""
    dataset, prefix = token.dataset, _given(request, "prefix").casefold()
    found = [
        {"id": name, "name": name, "description": str(ROLE_TITLES[role])}
        for name, role in zip(dataset.columns, dataset.roles, strict=True)
        if role != Role.IGNORED and prefix in f"{name} {role} {ROLE_TITLES[role]}".casefold()
    ]
    return {"result": found[_window(request)]}


@served
def suggest_type(request: HttpRequest, token: ServiceToken) -> dict[str, Any]:
    return {"result": [record_type(token.dataset)][_window(request)]}


def _given(request: HttpRequest, name: str) -> str:
    return request.GET.get(name, "").replace("\0", "")


def _window(request: HttpRequest) -> slice:
    cursor = _given(request, "cursor")[:9]
    skipped = int(cursor) if cursor.isdecimal() else 0
    return slice(skipped, skipped + SUGGESTIONS)


urlpatterns = [
    re_path(r"^(?P<secret>[^/]+)/?$", service, name="reconcile"),
    re_path(r"^(?P<secret>[^/]+)/preview$", preview),
    re_path(r"^(?P<secret>[^/]+)/suggest/entity$", suggest_entity),
    re_path(r"^(?P<secret>[^/]+)/suggest/property$", suggest_property),
    re_path(r"^(?P<secret>[^/]+)/suggest/type$", suggest_type),
]
