"""Fills a server's empty database with a published run that no pipeline made, and some decisions on it.

LINKSERVER_HOME=… python -m benchmarks.made_up_run RECORDS links|duplicates|accepted

`accepted` is `links` with two records in five accepted in bulk.
"""

import os
import sys
from uuid import uuid4

import django
import numpy as np

from tests.linkserver.serving import eventually

CANDIDATES = 10
# As many at every size, so that two sizes differ only in their links: eight on each of 250 records.
DECIDED_RECORDS, DECIDED_RANKS = 250, 8
COLUMNS = ["id", "title", "series", "artist", "date"]

# Record n of a dataset has the key first + n, and the id n in seven digits.
RECORDS = """
INSERT INTO datasets_record (dataset_id, source_id, cells)
SELECT %(dataset)s, id, json_build_array(
    id, (ARRAY['Night Snow', 'Plum Garden', 'Moon', 'Bridge'])[n %% 4 + 1] || ' at ' || left(md5(id), 12),
    'Views of ' || left(md5((n %% 2000)::text), 8), 'Artist ' || n %% 300, (1750 + n %% 200)::text
) FROM generate_series(0, %(records)s - 1) AS n, lpad(n::text, 7, '0') AS id
"""
# One record in 100 has no candidate, six in ten have a match, and one pair in 30 is worth asking about.
# Among duplicates a pair is stored under its smaller id, and the matches join even records to the next.
SCORES = """
INSERT INTO linking_score (run_id, link_id, left_id, right_id, rank, probability, match, ask, evidence)
SELECT %(run)s, n * %(top)s + rank, %(left)s + n, %(right)s + partner, rank,
    CASE WHEN match THEN 1 - chance ^ 4 / 2 ELSE (0.1 + 0.4 * chance) / rank ^ 2 END, match,
    CASE WHEN rank = 1 AND n %% 3 = 0 THEN 1 + n * 7919 %% %(records)s END, ''
FROM (
    SELECT n, rank, n * 104729 %% 99991 / 99991::float AS chance,
        rank = 1 AND n %% 10 < 6 AND (NOT %(within)s OR n %% 2 = 0) AS match,
        CASE WHEN NOT %(within)s THEN (n * 7919 + rank * 10007) %% %(records)s WHEN rank = 1 THEN n + 1
        ELSE n + 2 + (n * 7919 + rank) %% (%(records)s - n - 2) END AS partner
    FROM (SELECT at / %(top)s AS n, at %% %(top)s + 1 AS rank FROM generate_series(0, %(links)s::bigint - 1) AS at) AS a
    WHERE n %% 100 <> 99 AND n < %(records)s - 2 * %(top)s OFFSET 0
) AS pairs;

INSERT INTO linking_link (id, linkage_id, left_id, right_id)
SELECT link_id, %(linkage)s, left_id, right_id FROM linking_score;
SELECT setval('linking_link_id_seq', %(links)s);

INSERT INTO linking_nocandidate (run_id, record_id, reason)
SELECT %(run)s, %(left)s + n, '' FROM generate_series(99, %(records)s - 1, 100) AS n;

INSERT INTO linking_clustermember (linkage_id, record_id, number, current)
SELECT %(linkage)s, unnest(ARRAY[left_id, right_id]), left_id, true FROM linking_score WHERE %(within)s AND match;
"""


def fill(records: int, kind: str) -> None:
    from django.contrib.auth.models import User
    from django.db import connection
    from django.utils.timezone import now

    from linkserver.database import analyse
    from linkserver.datasets.indexing import index_datasets
    from linkserver.datasets.models import Dataset
    from linkserver.decisions.batches import Entry, append_entries
    from linkserver.decisions.models import BatchKind, Decision, Standing, Verdict
    from linkserver.jobs.models import ACTIVE, Job, Status
    from linkserver.linking import storing
    from linkserver.linking.counts import prepare_for_reading
    from linkserver.linking.models import Linkage, Run
    from linkserver.linking.selectors import likely_links

    user, execute, within = User.objects.get(), connection.cursor().execute, kind == "duplicates"

    def job(kind: str, **arguments: int) -> Job:
        ended = {"status": Status.SUCCEEDED, "progress": 1, "ended_at": now()}
        return Job.objects.create(kind=kind, subject=kind, stages=["prepare"], arguments=arguments, **ended)

    def dataset(name: str) -> Dataset:
        described = {"columns": COLUMNS, "roles": COLUMNS, "language": "en", "record_count": records}
        made = Dataset.objects.create(name=name, job=job("import"), imported_at=now(), **described)
        execute(RECORDS, {"dataset": made.pk, "records": records})
        return made

    linkage = Linkage.objects.create(left=dataset("Left"), right=None if within else dataset("Right"))
    run = Run.objects.create(linkage=linkage, job=job("run", linkage=linkage.pk), settings={}, started_at=now())
    firsts = {"left": 1, "right": 1 if within else records + 1}
    sizes = {"records": records, "top": CANDIDATES, "links": records * CANDIDATES}
    execute(SCORES, {"run": run.pk, "linkage": linkage.pk, "within": within} | firsts | sizes)

    step = records // DECIDED_RECORDS
    decided = run.scores.filter(left__in=[1 + at * step + at % step for at in range(DECIDED_RECORDS)])
    decisions = Decision.objects.bulk_create(
        Decision(
            left_id=score.left_id,
            right_id=score.right_id,
            left_dataset=linkage.left,
            right_dataset=linkage.other,
            verdict=Verdict.ACCEPT if score.match else Verdict.REJECT,
            user=user,
        )
        for score in decided.filter(rank__lte=DECIDED_RANKS)
    )
    Standing.save_all(row for decision in decisions for row in Standing.of(decision))
    Standing.objects.filter(decision__in=decisions[1000:1050]).update(outdated=True)
    if kind == "accepted":
        linkage.run, said = run, (linkage.left_id, linkage.other.pk, Verdict.ACCEPT, uuid4(), BatchKind.BULK)
        likely = likely_links(linkage).filter(percent__gte=90).values_list("left", "right")
        append_entries(user, [Entry(*pair, *said) for pair in likely])
    analyse(Decision, Standing)
    prepare_for_reading(run, *np.array(run.scores.values_list("left", "probability")).T)
    with django.db.transaction.atomic():
        storing.publish(run)
    index_datasets()
    eventually(lambda: not Job.objects.filter(status__in=ACTIVE).exists())
    execute("VACUUM ANALYZE")  # as PostgreSQL does by itself within minutes of a run


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "linkserver.settings"
    django.setup()
    fill(int(sys.argv[1]), sys.argv[2])
