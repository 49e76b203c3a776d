"""An import, a training job and a run, side by side."""

from linkage_core.within.training import SHIPPED_ALIGNMENTS
from tests.slow.faults.catalogues import in_one_language

LEFT, RIGHT = in_one_language(60, 50)

# The stage in which each is stopped: with its arrays computed, its first rows written, or its last.
COMPUTING = {"import": "read", "train-crf": "train", "run": "align"}
STORING = {"import": "read", "train-crf": "save", "run": "store"}
PUBLISHING = {"import": "read", "train-crf": "save", "run": "publish"}


class Workload:
    def __init__(self, rig):
        self.rig, self.api = rig, rig.api
        lines = SHIPPED_ALIGNMENTS.read_text("utf-8").splitlines()
        assert self.api.send("alignments/import/", "\n".join(lines[:5])).ok
        self.datasets = {"left": self.api.upload(LEFT)["id"], "right": self.api.upload(RIGHT)["id"]}
        self.start()
        self.undisturbed = self.results()
        assert all(self.undisturbed)

    def start(self):
        self.dataset = self.api.upload(LEFT)
        self.training = self.api.post("jobs/", kind="train-crf", name="ours", crosses_languages=False).json()
        self.linkage = self.api.post("linkages/", **self.datasets).json()
        self.jobs = [self.dataset["job"], self.training["id"], self.linkage["job"]]

    def start_and_hold(self):
        """The three chunks, once each is standing at its gate."""
        self.start()
        return [self.rig.held(job) for job in self.jobs]

    def results(self):
        for job in map(self.api.wait, self.jobs):
            assert job["status"] == "succeeded", job
        sql = self.rig.sql
        return (
            sql("SELECT source_id, cells FROM datasets_record WHERE dataset_id = %s ORDER BY id", self.dataset["id"]),
            sql("SELECT columns, roles, record_count FROM datasets_dataset WHERE id = %s", self.dataset["id"]),
            sql("SELECT crf FROM training_trainedmodel WHERE job_id = %s", self.training["id"]),
            self.rig.outcome(self.linkage["id"]),
            sql("SELECT count(*) FROM linking_link WHERE linkage_id = %s", self.linkage["id"]),
        )

    def check(self):
        assert self.results() == self.undisturbed
