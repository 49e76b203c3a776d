import random
from itertools import combinations

import pytest

from linkage_core.tables import Role, Table

COLUMNS = {"title": Role.TITLE, "author": Role.ARTIST, "year": Role.DATE, "venue": Role.OTHER}


class Library:
    """Made-up citations. Record `a7` and record `b7` are of one work."""

    def __init__(self, works=150):
        self.draw = draw = random.Random(0)
        words = ["".join(draw.choices("bdfgklmnprstaeiou", k=draw.randint(4, 9))) for _ in range(900)]
        weights = [1 / (rank + 5) for rank in range(600)]
        self.works = [
            [
                " ".join(draw.choices(words[:600], weights, k=draw.randint(4, 8))),
                ", ".join(" ".join(draw.sample(words[600:], 2)) for _ in range(draw.randint(1, 3))),
                str(draw.randint(1950, 2000)),
                draw.choice(words[:8]),
            ]
            for _ in range(works)
        ]

    def copy(self, work):
        title, author, year, venue = self.works[work]
        at = self.draw.randrange(len(title))
        initials = ", ".join(f"{name[0]}. {name.split()[1]}" for name in author.split(", "))
        return [title[:at] + title[at + 1 :], initials, self.draw.choice([year, year, ""]), venue]

    def table(self, **works_by_prefix):
        """Prefix `a` has the originals, and any other has copies with slips."""
        ids = [(prefix, work) for prefix, works in works_by_prefix.items() for work in works]
        rows = [self.works[work] if prefix == "a" else self.copy(work) for prefix, work in ids]
        return Table(list(COLUMNS), list(COLUMNS.values()), "en", [f"{prefix}{work}" for prefix, work in ids], rows)

    @staticmethod
    def truth(task):
        if task.deduplicates:
            pairs = combinations(task.left.ids, 2)
        else:
            pairs = ((a, b) for a in task.left.ids for b in task.other.ids)
        return {(a, b) for a, b in pairs if a[1:] == b[1:]}


@pytest.fixture
def library():
    return Library()
