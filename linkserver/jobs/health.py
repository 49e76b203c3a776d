"""`GET /health/`: whether work can be done. Anyone may ask, so it tells nothing else."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus

from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from redis import Redis

from linkserver.celery import BROKER_ERRORS, app

WORKER_KEY = "linkserver:worker"
WORKER_SECONDS = min(10, settings.FROZEN_SECONDS // 2)  # how long a worker's word that it is alive holds


@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    working = dict.fromkeys(("database", "broker", "worker"), False)
    with suppress(Error), connection.cursor() as cursor:
        cursor.execute("SELECT 1")
        working["database"] = True
    with suppress(*BROKER_ERRORS), _broker() as broker:
        working["worker"] = bool(broker.exists(WORKER_KEY))
        working["broker"] = True
    return JsonResponse(
        {part: "ok" if works else "down" for part, works in working.items()},
        status=HTTPStatus.OK if all(working.values()) else HTTPStatus.SERVICE_UNAVAILABLE,
    )


def announce_worker() -> None:
    with suppress(*BROKER_ERRORS), _broker() as broker:
        broker.set(WORKER_KEY, 1, ex=WORKER_SECONDS)


@contextmanager
def _broker() -> Iterator[Redis]:
    with app.pool.acquire(block=True) as broker:
        yield broker.default_channel.client
