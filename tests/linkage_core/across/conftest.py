import csv
import io

import pytest

from linkage_core import pipeline
from linkage_core.links import links
from linkage_core.tables import read_table
from linkage_core.task import Task


def table(prefix, rows, columns="title,series,artist,date"):
    """Each row is its values joined by |. Ids count from 1."""
    file, names = io.StringIO(), columns.split(",")
    padded = (
        [f"{prefix}{at}", *row.split("|"), *[""] * len(names)][: len(names) + 1] for at, row in enumerate(rows, 1)
    )
    csv.writer(file).writerows([["id", *names], *padded])
    return read_table(file.getvalue().encode())


class Run:
    def __init__(self, japanese, english, turned=False, **options):
        tables = [
            table(prefix, rows) if isinstance(rows, list) else table(prefix, *rows)
            for prefix, rows in (("j", japanese), ("e", english))
        ]
        self.task = Task(*tables[:: -1 if turned else 1], **options)
        self.results = pipeline.run(pipeline.stages(self.task))
        self.links = {link[:2]: link for link in links(self.task, self.results)}
        self.best = {left: right for (left, right), link in self.links.items() if link.rank == 1}
        self.matches = {pair for pair, link in self.links.items() if link.match}

    def probability(self, *pair):
        return self.links[pair].probability if pair in self.links else 0

    def evidence(self, *pair):
        """The aligned pieces as they were written, each with its reason."""
        left, right = (
            dict(zip(side.columns, side.rows[side.ids.index(id_)], strict=True))
            for side, id_ in zip((self.task.left, self.task.right), pair, strict=True)
        )
        aligned = self.links[pair].evidence if pair in self.links else []
        return {(left[a][i:j], right[b][k:m], reason) for a, i, j, b, k, m, reason in aligned}


@pytest.fixture
def run():
    """Link lists of rows. For other columns than the usual four, give `(rows, "a,b")`."""
    return Run
