"""Puts the job's id on every line logged in its course, by us or by a library."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_label = ContextVar("label", default="")


@contextmanager
def about_job(job_id: int) -> Iterator[None]:
    token = _label.set(f"job {job_id}: ")
    try:
        yield
    finally:
        _label.reset(token)


class JobLabel(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        record.job = _label.get()
        return True
