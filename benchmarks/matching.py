"""The time of `POST /datasets/ID/match/` for one record against 6,000, as a client of a real server sees it.

python -m benchmarks.matching RECORDS.csv DATASET.csv

A longer dataset is cut to 6,000 records. A shorter one is filled up with titles made of halves of its own.
"""

import csv
import io
import random
import statistics
import sys
import time
from pathlib import Path

from benchmarks.measuring import new_server
from linkage_core.tables import Role, Table, read_table

STORED, ASKED = 6000, 100


def sized(table: Table) -> str:
    chance, title = random.Random(0), table.columns_with(Role.TITLE)[0]
    rows = [list(row) for row in table.rows[:STORED]]
    while len(rows) < STORED:
        row, other = map(list, chance.sample(table.rows, 2))
        row[title] = row[title][: len(row[title]) // 2] + other[title][len(other[title]) // 2 :]
        rows.append([str(len(rows)) if role is Role.ID else cell for cell, role in zip(row, table.roles, strict=True)])
    written = io.StringIO()
    csv.writer(written).writerows([table.columns, *rows])
    return written.getvalue()


def main(queries: Table, stored: Table) -> None:
    seconds = []
    with new_server() as (_, api):
        dataset = api.upload(sized(stored))
        api.wait(dataset["job"])
        for row in random.Random(0).sample(queries.rows, ASKED + 1):
            record, start = dict(zip(queries.columns, row, strict=True)), time.perf_counter()
            api.post(f"datasets/{dataset['id']}/match/", records=[record]).raise_for_status()
            seconds.append(time.perf_counter() - start)
    first, *warm = seconds
    median, slow = (1000 * statistics.quantiles(warm, n=20)[at] for at in (9, 18))
    print(f"{queries.language} against {STORED:,} {stored.language}: the first request {first:.1f} s")
    print(f"the next {ASKED}: median {median:.0f} ms, 95th percentile {slow:.0f} ms")


if __name__ == "__main__":
    main(*(read_table(Path(argument).read_bytes()) for argument in sys.argv[1:]))
