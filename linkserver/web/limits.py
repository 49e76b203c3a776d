from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

from linkserver.database import to_json
from linkserver.web.errors import refusal

View = Callable[[HttpRequest], HttpResponse]


def refuse_large_requests(get_response: View) -> View:
    """Middleware that answers from the headers, before an upload is written to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        is_upload = request.content_type == "multipart/form-data"
        limit = settings.MAX_UPLOAD_BYTES if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if int(request.headers.get("Content-Length") or 0) > limit:
            return refusal(_("The request is larger than %(limit)s.") % {"limit": filesizeformat(limit)}, 413)
        return get_response(request)

    return middleware


class ShallowJSONParser(JSONParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            parsed = super().parse(*args, **kwargs)
            to_json(parsed).encode()
        except RecursionError as error:
            raise ParseError(_("The JSON is nested too deeply.")) from error
        except UnicodeEncodeError as error:
            raise ParseError(_("The JSON spells half a character.")) from error
        return parsed
