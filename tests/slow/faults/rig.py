"""A server of the tests' own, with the means to stop a job in mid-work and to find the processes to harm."""

import os
import re
import signal
from contextlib import contextmanager

import psycopg
import requests

from linkserver.home import Home
from tests.linkserver.serving import Client, Server, eventually

FROZEN_SECONDS = 6

# Having written to one of these tables, and not yet committed, a worker asks for a lock named after its job's kind
# and stage. The product knows nothing of it.
GATED = ["datasets_record", "blobs_part", "training_trainedmodel", "linking_score", "linking_publication"]
GATE = """
CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    PERFORM pg_advisory_xact_lock_shared(hashtext(job.kind), hashtext(job.stages ->> chunk.stage))
    FROM pg_locks JOIN jobs_chunk AS chunk ON chunk.id = objid::bigint JOIN jobs_job AS job ON job.id = chunk.job_id
    WHERE pid = pg_backend_pid() AND locktype = 'advisory' AND objsubid = 1;
    RETURN NULL;
END $$
"""
AT_THE_GATE = """
SELECT chunk.id, chunk.attempt FROM pg_locks AS waiting
JOIN pg_locks AS own ON own.pid = waiting.pid AND own.locktype = 'advisory' AND own.objsubid = 1
JOIN jobs_chunk AS chunk ON chunk.id = own.objid::bigint
WHERE waiting.locktype = 'advisory' AND NOT waiting.granted AND chunk.job_id = %s AND chunk.attempt >= %s
"""
COMPUTING = """
SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid)
JOIN jobs_chunk AS chunk ON chunk.id = objid::bigint JOIN jobs_job AS job ON job.id = chunk.job_id
WHERE locktype = 'advisory' AND objsubid = 1 AND job.id = %s AND job.stages ->> chunk.stage = %s
  AND state = 'idle' AND state_change < now() - interval '1 second'
"""


class Rig(Server):
    def __init__(self, home, **environment):
        super().__init__(home, **{"LINKSERVER_FROZEN_SECONDS": str(FROZEN_SECONDS)} | environment)
        self.folders, self.api = Home(home), None

    def __enter__(self):
        super().__enter__()
        self.port = int(self.url.rpartition(":")[2])  # a restart takes the same
        self.api = self.api or Client(self.url, self.command("token", "admin").stdout.strip())
        return self

    def connect(self):
        return psycopg.connect(host=str(self.folders.sockets), dbname="linkserver", user="linkserver", autocommit=True)

    def sql(self, statement, *values):
        with self.connect() as session:
            cursor = session.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else None

    def fit_gates(self):
        self.sql(GATE)
        for table in GATED:
            self.sql(f"CREATE TRIGGER gate AFTER INSERT ON {table} EXECUTE FUNCTION gate()")

    @contextmanager
    def holding(self, stages):
        """Stops each kind of job in the stage given for it."""
        with self.connect() as session:
            for kind, stage in stages.items():
                session.execute("SELECT pg_advisory_lock(hashtext(%s), hashtext(%s))", [kind, stage])
            yield

    def held(self, job, attempt=1):
        """The chunk's id, once the job is standing at a gate."""
        return eventually(lambda: self.sql(AT_THE_GATE, job, attempt))[0][0]

    def computing(self, job, stage):
        """The worker's process, once it has read what the stage needs and left the database alone for a second."""
        eventually(lambda: self.sql(COMPUTING, job, stage))
        return self.child_on(job)

    def attempts(self, chunks):
        return [row[0] for row in self.sql("SELECT attempt FROM jobs_chunk WHERE id = ANY(%s)", list(chunks))]

    def log(self, name):
        return (self.folders.logs / f"{name}.log").read_text()

    def child_on(self, job):
        """The worker's process that last took up one of the job's chunks."""
        pid = int(re.findall(rf"\[(\d+)\] \S+ job {job}: \w+, chunk", self.log("worker"))[-1])
        assert pid in self.descendants()
        return pid

    def pid(self, name):
        """The supervisor's own child with this word in its command line, or None."""
        own = (pid for pid, (parent, line) in self.descendants().items() if parent == self.process.pid and name in line)
        return next(own, None)

    @contextmanager
    def supervisor_asleep(self):
        """So that it mends nothing meanwhile."""
        os.kill(self.process.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(self.process.pid, signal.SIGCONT)

    def down(self):
        """The parts that the health endpoint complains of."""
        answer = requests.get(f"{self.url}/health/")
        parts = {part for part, state in answer.json().items() if state != "ok"}
        assert answer.status_code == (503 if parts else 200)
        return parts

    def wait_until_healthy(self):
        eventually(lambda: not self.down())

    def wait_until_idle(self):
        eventually(lambda: not self.sql("SELECT 1 FROM jobs_job WHERE ended_at IS NULL"))

    def outcome(self, linkage):
        """Every link, and all that the visible run says of it."""
        return self.sql(
            """
            SELECT a.source_id, b.source_id, rank, probability, match, ask, evidence
            FROM linking_linkage AS linkage JOIN linking_score USING (run_id)
            JOIN datasets_record AS a ON a.id = linking_score.left_id
            JOIN datasets_record AS b ON b.id = linking_score.right_id
            WHERE linkage.id = %s ORDER BY 1, 2
            """,
            linkage,
        )
