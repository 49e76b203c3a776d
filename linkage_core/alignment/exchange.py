"""An alignment model as a file, which one installation exports and another imports."""

import json

from linkage_core.alignment.model import Crf
from linkage_core.errors import InputError, gettext_noop

MAX_BYTES = 10_000_000


def read_crf(data: bytes) -> Crf:
    try:
        stored = json.loads(data) if len(data) <= MAX_BYTES else None
        json.dumps(stored, ensure_ascii=False).encode()  # JSON can spell half a character, which nothing can store
    except (ValueError, RecursionError):
        stored = None
    return Crf.from_json(stored)


def is_across_languages(crf: Crf) -> bool:
    """Which of the two aligners a model is for."""
    from linkage_core.across.matches import SIMILARITIES as ACROSS
    from linkage_core.text.similarities import SIMILARITIES as WITHIN

    if tuple(crf.similarities) not in (ACROSS, WITHIN):
        raise InputError(gettext_noop("This model compares terms in ways that this version of linkserver does not."))
    return tuple(crf.similarities) == ACROSS
