"""Writing a run's scores. A pair that an earlier run listed keeps its link's id, and its evidence if that holds."""

import numpy as np
from django.db import connection

from linkage_core.arrays import ABSENT, places_among, select
from linkage_core.pipeline import rows_of
from linkserver.database import array_text, binary_cursor, copy_rows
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
# A pair that a decision added to a run has no evidence yet.
EXPLAINED = "SELECT left_id, right_id, link_id, evidence FROM linking_score WHERE run_id = %s AND evidence > ''"
LINKED = "SELECT left_id, right_id, id AS link_id, ''::bytea evidence FROM linking_link WHERE linkage_id = %s"


def store_scores(execution: Execution, chunk: int) -> None:
    """Those of one chunk of left records, inside a transaction."""
    run = execution.run
    listed = select(execution["decide"], rows_of(execution["decide"], execution.chunks[chunk]))
    left, right = (
        stored_table(run.linkage.left).keys[listed["left"]],
        stored_table(run.linkage.other).keys[listed["right"]],
    )
    links, evidence = np.full(len(left), ABSENT), np.empty(len(left), object)
    if earlier := execution.explained_alike:
        links, evidence = _look_up(left, right, EXPLAINED, earlier.pk)
    if len(new := np.flatnonzero((links == ABSENT) | execution.changed(listed))):
        evidence[new] = pack(execution.evidence(select(listed, new), chunk), len(new))
        links[new] = _links(run.linkage_id, left[new], right[new])
    scored = [listed[name] for name in ("rank", "probability", "match")]
    columns = np.full(len(left), run.pk), left, right, links, evidence, *scored, np.ma.masked_equal(listed["ask"], 0)
    copy_rows("linking_score", COLUMNS, zip(*(column.tolist() for column in columns), strict=True))


def _links(linkage: int, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Their ids, new ones for those that had none."""
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO linking_link (linkage_id, left_id, right_id)"
            " SELECT %s, * FROM unnest(%s::bigint[], %s::bigint[]) ON CONFLICT DO NOTHING",
            [linkage, array_text(left), array_text(right)],
        )
    return _look_up(left, right, LINKED, linkage)[0]


def _look_up(left: np.ndarray, right: np.ndarray, query: str, key: int) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's link, or ABSENT, and its evidence.

    OFFSET forces a look-up for each record: on tables too new to have statistics, a plan could read them all.
    """
    each = f"""
        SELECT string_agg(int8send(left_id) || int8send(right_id) || int8send(link_id), ''), array_agg(evidence)
        FROM unnest(%s::bigint[]) record, LATERAL ({query} AND left_id = record OFFSET 0) found
    """
    with binary_cursor() as cursor:
        [(numbers, evidence)] = cursor.execute(each, [array_text(np.unique_values(left)), key], prepare=False)
    found = np.frombuffer(numbers or b"", ">i8").reshape(-1, 3)
    # Keys may be too large to go in one number, two at a time.
    ours, theirs = (
        np.unique(np.r_[found[:, at], side], return_inverse=True)[1] for at, side in enumerate((left, right))
    )
    places = places_among(*np.split(ours << 32 | theirs, [len(found)]))
    return np.r_[found[:, 2], ABSENT][places], np.array([*(evidence or ()), b""], object)[places]
