"""The rows of the spreadsheets, header first."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from linkage_core.exports.content import Item, Pair, Side, Status
from linkage_core.exports.text import Row

SEPARATOR = " | "
_LINK_COLUMNS = ("link_id", "link_title", "link_status", "link_probability")


def table_rows(side: Side, records: Iterable[tuple[Item, Sequence[Pair]]]) -> Iterator[Row]:
    """The user's own table, a row for each record. Its pairs have it on the left."""
    yield [*side.columns, *_unused(_LINK_COLUMNS, side.columns)]
    for record, pairs in records:
        partners = [pair.right for pair in pairs if pair.right]
        known = [pair.probability for pair in pairs if pair.probability is not None]
        listed = SEPARATOR.join("" if pair.probability is None else str(pair.probability) for pair in pairs)
        yield [
            *record.cells,
            SEPARATOR.join(partner.id for partner in partners),
            SEPARATOR.join(partner.title for partner in partners),
            SEPARATOR.join(pair.status for pair in pairs),
            None if not known else known[0] if len(pairs) == 1 else listed,
        ]


def pair_rows(left: Side, right: Side, pairs: Iterable[Pair]) -> Iterator[Row]:
    own = ["left_id", "right_id", "status", "probability", "decided_by", "decided_at", "note", "changed_since"]
    yield [*own, "in_bulk", *(f"left: {name}" for name in left.columns), *(f"right: {name}" for name in right.columns)]
    for pair in pairs:
        sides = (pair.left, left), (pair.right, right)
        yield [
            *(item.id if item else None for item, _ in sides),
            pair.status.value,
            pair.probability,
            pair.decided_by,
            pair.decided_at.isoformat(timespec="seconds") if pair.decided_at else None,
            pair.note,
            "yes" if pair.outdated else None,
            "yes" if pair.in_bulk else None,
            *(cell for item, side in sides for cell in (item.cells if item else [""] * len(side.columns))),
        ]


def cluster_rows(side: Side, members: Iterable[tuple[str, Status, Item]]) -> Iterator[Row]:
    yield [*_unused(("cluster", "cluster_status", "record_id"), side.columns), *side.columns]
    for cluster, status, record in members:
        yield [cluster, status.value, record.id, *record.cells]


def _unused(names: Sequence[str], taken: Sequence[str]) -> list[str]:
    """A table that was exported before already has these columns."""
    numbered = ([name if number == 1 else f"{name}_{number}" for name in names] for number in count(1))
    return next(candidates for candidates in numbered if set(taken).isdisjoint(candidates))
