"""Recognising the series that a title starts with, as in "Eight Views of Omi: Night Rain" or 近江八景 唐崎夜雨."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import TypeVar

Phrase = TypeVar("Phrase", bound=Hashable)

MEMBERS = 4  # a place also heads a few titles


def recurring_heads(titles: Iterable[tuple[Phrase, Hashable]]) -> set[Phrase]:
    """The first phrases that go on in many ways. A title is its first phrase and its rest."""
    rests = defaultdict(set)
    for head, rest in titles:
        if rest:
            rests[head].add(rest)
    return {head for head, found in rests.items() if len(found) >= MEMBERS}
