"""Records matched alone, against the same records in a whole run: how often the answers agree, and which is right.

python -m benchmarks.matching_agreement LEFT.csv RIGHT.csv TRUTH.csv [--swap] [--titles-only]
"""

import argparse
import random
import statistics
import time
from pathlib import Path

from benchmarks.measuring import rows
from linkage_core import pipeline
from linkage_core.links import Link, links
from linkage_core.matching.catalogue import Catalogue
from linkage_core.matching.records import lone_record
from linkage_core.tables import Role, read_table
from linkage_core.task import Task

RECORDS = 250


def main(left: Path, right: Path, truth: Path, swap: bool, titles_only: bool) -> None:
    step = -1 if swap else 1
    queries, stored = [read_table(path.read_bytes()) for path in (left, right)][::step]
    true = {(row["left_id"], row["right_id"])[::step] for row in rows(truth)}
    task, partnered = Task(queries, stored), {id_ for id_, _ in true}
    whole = {link.left_id: link for link in links(task, pipeline.run(pipeline.stages(task))) if link.rank == 1}

    catalogue, roles = Catalogue(stored), dict(zip(queries.columns, queries.roles, strict=True))
    drawn = random.Random(0).sample(sorted(zip(queries.ids, queries.rows, strict=True)), len(queries))
    # Half with a partner and half without, as far as there are any.
    drawn = [row for has in (True, False) for row in [r for r in drawn if (r[0] in partnered) == has][: RECORDS // 2]]
    alone, seconds = {}, []
    for id_, row in drawn:
        values = dict(zip(queries.columns, row, strict=True))
        values = {name: text for name, text in values.items() if not titles_only or roles[name] is Role.TITLE}
        start = time.process_time()
        found = catalogue.match(lone_record(values, roles))
        seconds.append(time.process_time() - start)
        alone[id_] = found[0] if found else None

    def answer(link: Link | None) -> str | bool | None:
        return link.right_id if link and link.match else None

    ids = [id_ for id_, _ in drawn]
    with_partner = [id_ for id_ in ids if id_ in partnered]
    for name, best in (("whole run", whole), ("alone", alone)):
        first = sum(bool(best.get(id_)) and (id_, best[id_].right_id) in true for id_ in with_partner)
        matched = [(id_, partner) in true for id_ in ids if (partner := answer(best.get(id_)))]
        print(
            f"{name}: P@1 {first / len(with_partner):.1%}; {sum(matched)} right matches, {matched.count(False)} wrong"
        )
    same = sum(bool(answer(alone[id_])) == bool(answer(whole.get(id_))) for id_ in ids)
    print(f"{len(ids)} records, {len(with_partner)} with a partner; the same `match` for {same / len(ids):.1%}")
    print(f"median CPU time {1000 * statistics.median(seconds):.0f} ms against {len(stored):,} records")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for argument in ("left", "right", "truth"):
        parser.add_argument(argument, type=Path)
    parser.add_argument("--swap", action="store_true", help="match the right records against the left ones")
    parser.add_argument("--titles-only", action="store_true", help="give the lone records nothing but their titles")
    main(**vars(parser.parse_args()))
