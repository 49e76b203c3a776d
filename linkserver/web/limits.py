from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

from linkage_core.tables.limits import MAX_DEPTH
from linkserver.database import to_json
from linkserver.web.errors import refusal

View = Callable[[HttpRequest], HttpResponse]


def refuse_large_requests(get_response: View) -> View:
    """Middleware that answers from the headers, before an upload is written to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        size, small = int(request.headers.get("Content-Length") or 0), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        limit = settings.MAX_UPLOAD_BYTES if request.content_type == "multipart/form-data" else small
        is_page = not request.path.startswith(("/api/", "/reconcile/"))
        if size > limit:
            sentence = _("The request is larger than %(limit)s.") % {"limit": filesizeformat(limit)}
            return (
                render(request, "413.html", {"sentence": sentence}, status=413) if is_page else refusal(sentence, 413)
            )
        # A page's CSRF check reads the body before anyone is asked to sign in. An endpoint asks for its token first.
        if size > small and is_page and not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        return get_response(request)

    return middleware


class ShallowJSONParser(JSONParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        too_deep = ParseError(_("The JSON is nested too deeply."))
        try:
            parsed = super().parse(*args, **kwargs)
            if _is_deeper(parsed, MAX_DEPTH):
                raise too_deep
            to_json(parsed).encode()
        except RecursionError as error:
            raise too_deep from error
        except UnicodeEncodeError as error:
            raise ParseError(_("The JSON spells half a character.")) from error
        return parsed


def _is_deeper(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inside = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(item, levels - 1) for item in inside)
