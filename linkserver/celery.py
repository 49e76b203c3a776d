"""The worker's entry point."""

import gc
import os

from celery import Celery
from kombu.exceptions import OperationalError
from redis import RedisError

BROKER_ERRORS = (OperationalError, RedisError)

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "linkserver.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would load every page's code into each worker process
app = Celery("linkserver", include=["linkserver.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
gc.set_threshold(100_000)  # a table is many small lists, and none of them is garbage
