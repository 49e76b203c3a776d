"""A run as a worker holds it: its task, the pipeline's stages, and the outputs of those that have finished."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import takewhile
from typing import Self

import numpy as np

from linkage_core import pipeline
from linkage_core.arrays import Arrays
from linkserver.jobs.outputs import stage_output
from linkserver.linking.inputs import task_of
from linkserver.linking.models import Run
from linkserver.linking.overruling import decide_despite


class Execution(Mapping[str, Arrays]):
    """As a mapping it is the pipeline's `Results`, each read from the database when first wanted."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.task = task_of(run)
        *ranking, self._explain = pipeline.stages(self.task)  # evidence is found as the links are stored
        self.stages = [stage._replace(run=self._decide) if stage.name == "decide" else stage for stage in ranking]
        self.reusable = [stage.name for stage in takewhile(lambda stage: not stage.uses_labels, self.stages)]
        self.chunks = pipeline.chunks(self.task)
        self._outputs: dict[str, Arrays] = {}
        self._stage = ""

    @property
    def stages_to_run(self) -> list[pipeline.Stage]:
        return self.stages if self.run.features_job_id == self.run.job_id else self.stages[len(self.reusable) :]

    @property
    def explained_alike(self) -> Run | None:
        """The visible run, if each pair would get the evidence that it has there."""
        last = self.run.linkage.run
        learns = any(stage.name == "learn" for stage in self.stages)
        return last if last and last.features_job_id == self.run.features_job_id and not learns else None

    def at(self, stage: str) -> Self:
        """Lets go of what the stage before it read."""
        if stage != self._stage:
            self._stage, self._outputs = stage, {}
        return self

    def evidence(self, pairs: Arrays, chunk: int) -> np.ndarray:
        """Of some of a chunk's listed pairs."""
        return self._explain.run(ChainMap({"decide": pairs}, self), chunk)["evidence"]  # type: ignore[arg-type]

    def _decide(self, results: pipeline.Results, _: int) -> Arrays:
        assert self.run.labels is not None
        return decide_despite(self.task, results["resolve"], self.run.labels)

    def __getitem__(self, name: str) -> Arrays:
        if name not in self._outputs:
            if name not in list(self):
                raise KeyError(name)
            job = self.run.features_job if name in self.reusable else self.run.job
            assert job is not None
            job.refresh_from_db(fields=["stages"])
            self._outputs[name] = stage_output(job, name)
        return self._outputs[name]

    def __iter__(self) -> Iterator[str]:
        return (stage.name for stage in self.stages)

    def __len__(self) -> int:
        return len(self.stages)


@lru_cache(maxsize=1)
def execution_of(run_id: int, started: object) -> Execution:
    """Remembered, because one process usually takes many chunks of a run. `started` tells apart repeated starts."""
    return Execution(Run.objects.select_related("linkage__left", "linkage__right", "job").get(pk=run_id))
