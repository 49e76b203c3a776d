"""A run after a few records have changed. It reads an earlier run's analysis and pairs through its own amendment."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from linkage_core import pipeline
from linkage_core.arrays import Arrays, gather, places_among
from linkage_core.methods.amending import NEW, Amending, amended_pairs, amended_terms
from linkserver.jobs.outputs import stage_output
from linkserver.linking.execution import Execution
from linkserver.linking.inputs import digests
from linkserver.linking.models import Run


class AmendedExecution(Execution):
    method: Amending

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.stages.insert(len(self.reusable), pipeline.Stage("amend", 1, self._amend))
        assert run.linkage.run is not None
        self._last = run.linkage.run

    def changed(self, pairs: Arrays) -> np.ndarray:
        left, right = self.method.numbered(pairs["left"], pairs["right"])
        return self._changed[left] | self._changed[right]

    @cached_property
    def _changed(self) -> np.ndarray:
        places = self["amend"]["places"]
        if self._last.version == self.run.version:
            return np.zeros(len(places), bool)
        # A record may have been changed in that run, and changed back since.
        then = stage_output(self._last.job, "amend")["places"] if self._last.amended else places
        return (places == NEW) | ~np.isin(places, then, kind="table")

    def _method(self) -> Amending:
        return Amending(self.task)

    def _amend(self, *_: object) -> Arrays:
        if self._last.version == self.run.version:
            return stage_output(self._last.job, "amend")
        terms = gather(super()._chunks_of("analyse"))
        return self.method.amend(terms, places_among(terms["digests"], digests(self.run.linkage)))

    def _chunks_of(self, name: str) -> Iterator[Arrays]:
        chunks = super()._chunks_of(name)
        if name == "analyse":
            return (amended_terms(terms, self["amend"]) for terms in chunks)
        return amended_pairs(chunks, self["amend"]) if name == "align" else chunks
