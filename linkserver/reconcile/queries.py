"""From a batch of reconciliation queries to its candidates."""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.utils.text import Truncator

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.table import Role
from linkserver.datasets.models import Dataset, Record
from linkserver.linking.configuration import MAX_TOP
from linkserver.matching.services import match

CANDIDATES = 5
SURE = 0.9  # OpenRefine accepts a match unseen, so it takes more than in a linkage


def record_type(dataset: Dataset) -> dict[str, str]:
    return {"id": "record", "name": dataset.name}


def entity(record: Record, dataset: Dataset) -> dict[str, Any]:
    name = record.heading(dataset)
    cells = [cell for cell in record.described(dataset) if cell.role != Role.IGNORED and cell.text != name]
    cells.sort(key=lambda cell: cell.role == Role.OTHER)
    description = " · ".join(Truncator(cell.text).chars(80) for cell in cells[:4])
    return {"id": record.source_id, "name": name, "description": description}


def reconcile(user: User, dataset: Dataset, query: Any) -> list[dict[str, Any]]:
    """Every record has the one type, so a query's `type` changes nothing."""
    title = next((name for name, role in zip(dataset.columns, dataset.roles, strict=True) if role == Role.TITLE), "")
    try:
        values, limit = _values(query, title), min(int(query.get("limit") or CANDIDATES), MAX_TOP)
        if limit < 1:
            raise ValueError(limit)
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
        raise InputError(gettext_noop("A query is an object with “query”, “properties” and “limit”.")) from None
    [(_, ranked)] = match(user, dataset, [values], {title: Role.TITLE}, max(limit, 2))
    found = [
        (Record(source_id=link.right_id, cells=list(cells.values())), link.probability, link.match)
        for link, cells in ranked
    ]
    # Many artists drew Odawara, so a title by itself has to be unambiguous.
    sure = any(text for name, text in values.items() if name != title) or sum(link.match for link, _ in ranked) == 1
    # The specification asks that an id find its record. A title that is sure of another goes first, though.
    ids = [values.get(name, "") for name, role in zip(dataset.columns, dataset.roles, strict=True) if role == Role.ID]
    ids += [] if found and found[0][2] else [values[title]]
    if named := dataset.records.current().filter(source_id__in=[id_.strip() for id_ in ids]).first():
        sure = True
        found = [(named, 1.0, True), *(other for other in found if other[0].source_id != named.source_id)]
    return [
        entity(record, dataset)
        | {
            "type": [record_type(dataset)],
            "score": round(100 * probability, 2),
            "features": [{"id": "probability", "value": probability}],
            "match": at == 0 and sure and matches and probability >= SURE,
        }
        for at, (record, probability, matches) in enumerate(found[:limit])
    ]


def _values(query: Mapping[str, Any], title: str) -> dict[str, str]:
    texts = {title: [_text(query.get("query"))]}
    for one in query.get("properties") or []:
        given = one["v"] if isinstance(one["v"], list) else [one["v"]]
        texts.setdefault(str(one["pid"]), []).extend(map(_text, given))
    return {name: "; ".join(filter(None, parts)).replace("\0", " ") for name, parts in texts.items()}


def _text(value: Any) -> str:
    """A value may be an entity of another service, and a year in OpenRefine may be the number 1833.0."""
    if isinstance(value, dict):
        value = value.get("name") or value["id"]
    return "" if value is None else str(int(value) if isinstance(value, float) and value.is_integer() else value)
