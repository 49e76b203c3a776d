"""Writing a run's scores. A pair that an earlier run listed keeps its link's id, and its evidence if that holds."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from django.db import connection

from linkage_core.arrays import select
from linkage_core.pipeline import rows_of
from linkserver.database import copy_rows
from linkserver.datasets.stored_tables import stored_table
from linkserver.linking.evidence import pack
from linkserver.linking.execution import Execution

COLUMNS = {
    "run_id": "bigint",
    "left_id": "bigint",
    "right_id": "bigint",
    "link_id": "bigint",
    "evidence": "bytea",
    "rank": "integer",
    "probability": "double precision",
    "match": "boolean",
    "ask": "integer",
}
Pair = tuple[int, int]


def store_scores(execution: Execution, chunk: int) -> None:
    """Those of one chunk of left records, inside a transaction."""
    run = execution.run
    listed = select(execution["decide"], rows_of(execution["decide"], execution.chunks[chunk]))
    left = stored_table(run.linkage.left).keys[listed["left"]].tolist()
    right = stored_table(run.linkage.other).keys[listed["right"]].tolist()
    pairs, known = list(zip(left, right, strict=True)), {}
    if earlier := execution.explained_alike:
        # A pair that a decision added to that run has no evidence yet.
        explained = "SELECT left_id, right_id, link_id, evidence FROM linking_score WHERE run_id = %s AND evidence > ''"
        known = {row[:2]: row[2:] for row in _of_records(left, explained, earlier.pk)}
    changed = execution.changed(listed).tolist()
    if new := [at for at, pair in enumerate(pairs) if changed[at] or pair not in known]:
        evidence = pack(execution.evidence(select(listed, np.array(new)), chunk), len(new))
        links = _links(run.linkage_id, [pairs[at] for at in new])
        known |= {pairs[at]: (links[pairs[at]], packed) for at, packed in zip(new, evidence, strict=True)}
    scored = zip(pairs, *(listed[name].tolist() for name in ("rank", "probability", "match", "ask")), strict=True)
    rows = ((run.pk, *pair, *known[pair], rank, p, match, ask or None) for pair, rank, p, match, ask in scored)
    copy_rows("linking_score", COLUMNS, rows)


def _links(linkage: int, pairs: Sequence[Pair]) -> dict[Pair, int]:
    """Their ids, new ones for those that had none."""
    left, right = zip(*pairs, strict=True)
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO linking_link (linkage_id, left_id, right_id)"
            " SELECT %s, * FROM unnest(%s::bigint[], %s::bigint[]) ON CONFLICT DO NOTHING",
            [linkage, _array(left), _array(right)],
        )
    found = _of_records(left, "SELECT left_id, right_id, id FROM linking_link WHERE linkage_id = %s", linkage)
    return {(a, b): link for a, b, link in found}


def _of_records(records: Sequence[int], query: str, key: int) -> Iterator[tuple[Any, ...]]:
    """OFFSET forces a look-up for each record: on tables too new to have statistics, a plan could read them all."""
    each = f"SELECT found.* FROM unnest(%s::bigint[]) record, LATERAL ({query} AND left_id = record OFFSET 0) found"
    with connection.cursor() as cursor:
        cursor.execute(each, [_array(list(dict.fromkeys(records))), key])
        return iter(cursor.fetchall())


def _array(numbers: Sequence[int]) -> str:
    """psycopg would look at each number's type."""
    return f"{{{','.join(map(str, numbers))}}}"
