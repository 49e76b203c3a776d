from collections.abc import Sequence
from typing import Any

from django import template

from linkserver.datasets.models import Dataset, Record
from linkserver.review.highlighting import MarkedCell, mark
from linkserver.review.reading import shown_cells

register = template.Library()


@register.inclusion_tag("records/card.html")
def record_card(record: Record, dataset: Dataset, cells: Sequence[MarkedCell] = ()) -> dict[str, Any]:
    """All of a record. `cells` has its text with marks."""
    cells = cells or mark(shown_cells(record, dataset), [], []).left
    return {"record": record, "dataset": dataset, "cells": cells, "web_page": record.web_page(dataset)}


@register.inclusion_tag("records/line.html")
def record_line(record: Record, dataset: Dataset) -> dict[str, Any]:
    """As much as tells it from others in a list."""
    heading = record.heading(dataset)
    rest = [cell.text for cell in shown_cells(record, dataset) if cell.text != heading and cell.role != "ignored"]
    return {"record": record, "dataset": dataset, "heading": heading, "rest": " · ".join(rest)}
