"""The worker's entry point."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "linkserver.settings")
app = Celery("linkserver", include=["linkserver.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
