"""A run as a worker holds it: its task, the pipeline's stages, and the outputs of those that have finished."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import takewhile
from typing import Self

import numpy as np

from linkage_core import pipeline
from linkage_core.arrays import Arrays, gather
from linkage_core.methods import method_for
from linkage_core.methods.method import Method
from linkage_core.resolution.candidates import merged
from linkserver.jobs.models import Job
from linkserver.jobs.outputs import chunk_outputs
from linkserver.linking.inputs import digests, task_of
from linkserver.linking.models import Run
from linkserver.linking.overruling import decide_despite


class Execution(Mapping[str, Arrays]):
    """As a mapping it is the pipeline's `Results`, each read from the database when first wanted."""

    def __init__(self, run: Run) -> None:
        self.run, self.task = run, task_of(run)
        self.method = self._method()
        *ranking, self._explain = pipeline.stages(self.task, self.method)  # evidence is found as the links are stored
        own = {"analyse": self._analyse, "decide": self._decide}
        self.stages = [stage._replace(run=own.get(stage.name, stage.run)) for stage in ranking]
        self.reusable = [stage.name for stage in takewhile(lambda stage: not stage.uses_labels, self.stages)]
        self.chunks = pipeline.chunks(self.task)
        self._outputs: dict[str, Arrays] = {}
        self._stage = ""

    @property
    def stages_to_run(self) -> list[pipeline.Stage]:
        return self.stages if self.run.features_job_id == self.run.job_id else self.stages[len(self.reusable) :]

    @property
    def explained_alike(self) -> Run | None:
        """The visible run, if a pair gets the evidence that it has there, unless one of its records is `changed`."""
        last = self.run.linkage.run
        return last if last and last.features_job_id == self.run.features_job_id and "learn" not in self else None

    def changed(self, pairs: Arrays) -> np.ndarray:
        """Whether each has a record that may differ from what that run read."""
        return np.zeros(len(pairs["left"]), bool)

    def at(self, stage: str) -> Self:
        """Lets go of what the stage before it read."""
        if stage != self._stage:
            self._stage, self._outputs = stage, {}
        return self

    def evidence(self, pairs: Arrays, chunk: int) -> np.ndarray:
        """Of some of a chunk's listed pairs."""
        return self._explain.run(ChainMap({"decide": pairs}, self), chunk)["evidence"]  # type: ignore[arg-type]

    def _method(self) -> Method:
        return method_for(self.task)

    def _analyse(self, results: pipeline.Results, _: int) -> Arrays:
        return self.method.analyse() | {"digests": digests(self.run.linkage)}

    def _decide(self, results: pipeline.Results, _: int) -> Arrays:
        assert self.run.labels is not None
        return decide_despite(self.task, results["resolve"], self.run.labels)

    def _chunks_of(self, name: str) -> Iterator[Arrays]:
        job = self.run.features_job_id if name in self.reusable else self.run.job_id
        return chunk_outputs(Job.objects.get(pk=job or 0), name)

    def _with_labelled(self, chunks: Iterator[Arrays]) -> Iterator[Arrays]:
        """Resolution would add the pairs that were not retrieved itself, but hold all features twice to do it."""
        left, right, _ = self.task.labelled.values()
        if not len(left) or "learn" in self:
            return chunks
        return merged(
            chunks, {"left": left, "right": right, "features": self.method.align(self["analyse"], left, right)}
        )

    def __getitem__(self, name: str) -> Arrays:
        if name not in self._outputs:
            if name not in self:
                raise KeyError(name)
            chunks = self._chunks_of(name)
            self._outputs[name] = gather(self._with_labelled(chunks) if name == "align" else chunks)
        return self._outputs[name]

    def __contains__(self, name: object) -> bool:
        return name in list(self)

    def __iter__(self) -> Iterator[str]:
        return (stage.name for stage in self.stages)

    def __len__(self) -> int:
        return len(self.stages)


@lru_cache(maxsize=1)
def execution_of(run_id: int, started: object) -> Execution:
    """Remembered, because one process usually takes many chunks of a run. `started` tells apart repeated starts."""
    run = Run.objects.select_related("linkage__left", "linkage__right", "job").get(pk=run_id)
    if run.amended:
        from linkserver.linking.amending import AmendedExecution  # the web process needs no Numba

        return AmendedExecution(run)
    return Execution(run)
