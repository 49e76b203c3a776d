"""An alignment model as a file, which one installation exports and another imports."""

import json

from linkage_core.alignment.model import Crf

MAX_BYTES = 10_000_000


def read_crf(data: bytes) -> Crf:
    try:
        stored = json.loads(data) if len(data) <= MAX_BYTES else None
        json.dumps(stored, ensure_ascii=False).encode()  # JSON can spell half a character, which nothing can store
    except (ValueError, RecursionError):
        stored = None
    return Crf.from_json(stored)


def write_crf(crf: Crf) -> bytes:
    return json.dumps(crf.to_json(), ensure_ascii=False).encode()
