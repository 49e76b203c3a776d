"""Stops a script that has run away. Each web process counts in its own memory, so a request costs no query."""

import threading
from collections import Counter
from time import monotonic

from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework.exceptions import Throttled

from linkserver.accounts.models import HashedToken

_lock = threading.Lock()
_minute = 0.0
_requests: Counter[str] = Counter()


def admit(token: HashedToken) -> None:
    global _minute
    minute, second = divmod(monotonic(), 60)
    with _lock:
        if minute != _minute:
            _minute = minute
            _requests.clear()
        _requests[token.digest] += 1
        made = _requests[token.digest]
    if made > settings.MAX_REQUESTS_PER_MINUTE:
        sentence = _("This token may make %(limit)s requests a minute.") % {"limit": settings.MAX_REQUESTS_PER_MINUTE}
        raise Throttled(60 - second, sentence)
    token.note_use()
