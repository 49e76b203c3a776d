"""The only Celery task."""

from django.db import close_old_connections

from linkserver.celery import app
from linkserver.jobs import attempt
from linkserver.jobs.dispatch import TASK


@app.task(name=TASK)
def run_chunk(chunk_id: int) -> None:
    close_old_connections()  # PostgreSQL may have restarted since the last chunk
    attempt.run_chunk(chunk_id)
