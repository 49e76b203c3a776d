"""Time and memory on large made-up collections: python -m benchmarks.across_languages_scale DATA_FOLDER RECORDS

Each title joins two terms of the Kyoto lexicon, and each artist is a person from it. Half the records have a partner.
"""

import argparse
import random
import re
import resource
import time
from pathlib import Path

from benchmarks.dates import rows
from linkage_core import pipeline
from linkage_core.tables.table import Role, Table
from linkage_core.task import Task

RECORDS_PER_ARTIST = 50


def made_up(data: Path, records: int) -> Task:
    chance = random.Random(0)
    terms = [row for row in rows(data / "support" / "kyoto_lexicon.csv") if len(row["ja"]) < 10 and len(row["en"]) < 50]
    people = [row for row in terms if re.fullmatch("[A-Z][a-z]+ [A-Z]+", row["en"])][: records // RECORDS_PER_ARTIST]
    works = [
        (chance.sample(terms, 2), chance.choice(people), str(chance.randint(1700, 1950)))
        for _ in range(records * 3 // 2)
    ]

    def table(language: str, joint: str, own: range) -> Table:
        values = [
            [joint.join(term[language] for term in title), artist[language], year]
            for title, artist, year in works[own.start : own.stop]
        ]
        return Table(
            ["title", "artist", "date"], [Role.TITLE, Role.ARTIST, Role.DATE], language, list(map(str, own)), values
        )

    return Task(table("ja", " ", range(records)), table("en", ": ", range(records // 2, len(works))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("records", type=int, help="on each side")
    arguments = parser.parse_args()
    task, results = made_up(arguments.data, arguments.records), {}
    for stage in pipeline.stages(task):
        started, used = time.perf_counter(), time.process_time()
        results = pipeline.run([stage], results)
        size = sum(array.nbytes for array in results[stage.name].values()) / 1e6
        seconds, cpu = time.perf_counter() - started, time.process_time() - used
        print(f"{stage.name}: {seconds:.1f} s ({cpu:.1f} s of CPU), {size:.0f} MB stored", flush=True)
    decided = results["decide"]
    pairs = zip(decided["left"][decided["match"]], decided["right"][decided["match"]], strict=True)
    right = [task.left.ids[left] == task.other.ids[right] for left, right in pairs]
    print(f"match precision {sum(right) / len(right):.1%} at recall {sum(right) / (arguments.records / 2):.1%}")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")


if __name__ == "__main__":
    main()
