"""Finding the contradictions in a graph of decisions. Records and datasets are their keys."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple


class Said(NamedTuple):
    """A decision in force, seen from one of its records. “No partner” has no `partner`."""

    record: int
    partner: int | None
    record_dataset: int
    partner_dataset: int
    decision: int


class Contradiction(NamedTuple):
    chain: list[Said]  # accepted links, each from the last one's partner
    denial: Said  # says that the chain's two ends are not the same
    others: int  # further denials within the same group of linked records


def contradictions(
    accepted: Iterable[Said], denials: Iterable[Said], concerns: Callable[[Said], bool]
) -> list[Contradiction]:
    """One for each group of linked records: the first denial whose shortest chain has a decision that `concerns` us.

    `accepted` has each link from both sides. However many partners a record has, only a denial contradicts anything.
    """
    links = defaultdict(list)
    for link in accepted:
        links[link.record].append(link)

    @cache
    def routes(start: int) -> dict[int, Said]:
        """The link by which each other record of its group is first reached, nearest first."""
        reached: dict[int, Said] = {}
        waiting = deque([start])
        while waiting:
            for link in links[waiting.popleft()]:
                if link.partner and link.partner != start and link.partner not in reached:
                    reached[link.partner] = link
                    waiting.append(link.partner)
        return reached

    groups: dict[int, int] = {}
    datasets: dict[int, list[int]] = {}
    broken = defaultdict(list)
    for denial in denials:
        if denial.record not in groups:
            members = [denial.record, *routes(denial.record)]
            groups |= dict.fromkeys(members, denial.record)
            datasets[denial.record] = [links[key][0].record_dataset for key in members if links[key]]
        group = groups[denial.record]
        if denial.partner:
            denied = groups.get(denial.partner) == group
        else:  # the record itself is no partner of its own
            denied = datasets[group].count(denial.partner_dataset) > (denial.partner_dataset == denial.record_dataset)
        if denied:
            broken[group].append(denial)

    found = []
    for own in broken.values():
        for denial in own:
            chain = _chain(routes(denial.record), denial)
            if any(map(concerns, [denial, *chain])):
                found.append(Contradiction(list(chain), denial, len(own) - 1))
                break
    return found


def _chain(routes: dict[int, Said], denial: Said) -> Sequence[Said]:
    end = denial.partner or next(key for key, link in routes.items() if link.partner_dataset == denial.partner_dataset)
    chain = []
    while end != denial.record:
        chain.append(routes[end])
        end = routes[end].record
    return chain[::-1]
