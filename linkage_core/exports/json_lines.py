"""Links for programs: a line for each pair, with both records and the evidence."""

from collections.abc import Iterable, Iterator
from typing import Any

from linkage_core.exports.content import FORMAT, Pair, Side
from linkage_core.exports.text import json_lines


def link_lines(left: Side, right: Side, pairs: Iterable[Pair]) -> Iterator[bytes]:
    def line(pair: Pair) -> dict[str, Any]:
        ours, theirs = (
            dict(zip(side.columns, item.cells, strict=False)) if item else {}
            for item, side in ((pair.left, left), (pair.right, right))
        )
        return {
            "format": FORMAT,
            "left_id": pair.left and pair.left.id,
            "right_id": pair.right and pair.right.id,
            "status": pair.status,
            "probability": pair.probability,
            "decided_by": pair.decided_by,
            "decided_at": pair.decided_at and pair.decided_at.isoformat(),
            "note": pair.note,
            "outdated": pair.outdated,
            "in_bulk": pair.in_bulk,
            "left": ours or None,
            "right": theirs or None,
            "evidence": [terms.quoting(ours, theirs) for terms in pair.evidence],
        }

    return json_lines(map(line, pairs))
