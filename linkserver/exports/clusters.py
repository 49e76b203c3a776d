"""The groups of duplicates that a download's links make."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from linkage_core.exports.content import Item, Status
from linkserver.datasets.models import Record
from linkserver.decisions.models import Verdict
from linkserver.decisions.selectors import standings
from linkserver.exports.selectors import BATCH, in_force, item, proposals
from linkserver.linking.clusters import current_members
from linkserver.linking.models import Linkage


def members(linkage: Linkage, least: float | None) -> Iterator[tuple[str, Status, Item]]:
    """Only the proposals that are matches join groups, since unlikely ones would chain everything together.

    A group takes its cluster's lasting number. If these links leave a cluster in parts, they are “7”, “7 part 2”, ….
    """
    from scipy.cluster.hierarchy import DisjointSet

    groups = DisjointSet()

    def join(left: int, right: int) -> bool:
        groups.add(left)
        groups.add(right)
        return bool(groups.merge(left, right))

    for pair in in_force(standings(linkage.left, linkage.left), [Verdict.ACCEPT]).values_list("record", "partner"):
        join(*pair)
    proposed = proposals(linkage, least).filter(match=True).values_list("left", "right")
    joining = [left for left, right in proposed.iterator() if join(left, right)]
    statuses = defaultdict(lambda: Status.ACCEPTED, {groups[key]: Status.UNREVIEWED for key in joining})

    numbers = dict(current_members(linkage).values_list("record", "number"))
    numbered = sorted((min(numbers.get(key, 0) for key in keys), sorted(keys)) for keys in groups.subsets())
    parts: Counter[int] = Counter()
    rows = []
    for number, keys in numbered:
        parts[number] += 1
        name = str(number) if number and parts[number] == 1 else f"{number or 'new'} part {parts[number]}"
        rows += [(name, key) for key in keys]
    for start in range(0, len(rows), BATCH):
        batch = rows[start : start + BATCH]
        records = Record.objects.filter(pk__in=[key for _, key in batch]).values_list("pk", "source_id", "cells")
        items = {key: item(linkage.left, *record) for key, *record in records}
        yield from ((name, statuses[groups[key]], items[key]) for name, key in batch)
