"""Fitting a mapping, or fitting one again with more pairs."""

from typing import TYPE_CHECKING, Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from linkage_core.arrays import Arrays
from linkage_core.errors import InputError, gettext_noop
from linkage_core.task import Task
from linkserver.blobs.storage import open_arrays, read, store_arrays
from linkserver.datasets.models import Dataset
from linkserver.datasets.stored_tables import stored_table
from linkserver.decisions.selectors import labels
from linkserver.embeddings.models import Mapping, Vectors
from linkserver.jobs.kinds import Stage, register
from linkserver.jobs.products import Producing, as_output, values_of

if TYPE_CHECKING:
    from linkage_core.embeddings.vectors import WordVectors

Pairs = list[tuple[str, str]]


@register
class FitMapping(Producing):
    name = "fit-mapping"
    title = _("Fitting a mapping")
    stage_titles = {"fit": _("Fitting the mapping"), "save": _("Saving")}
    product = Mapping

    def stages(self) -> list[Stage]:
        return [Stage("fit", self._fit, store=store_arrays), Stage("save", self._save, writes=True)]

    def start(self) -> tuple["WordVectors", "WordVectors", dict[str, Any]]:
        """The two languages' vectors, and the pairs of each kind that are known before this job's."""
        from linkage_core.embeddings.vectors import WordVectors

        source, target = (self.input(Vectors, self.job.arguments[side]).blob for side in ("source", "target"))
        return WordVectors.from_arrays(open_arrays(source)), WordVectors.from_arrays(open_arrays(target)), {}

    def _fit(self, _: int) -> Arrays:
        from linkage_core.embeddings.mapping import Examples, fit

        source, target, earlier = self.start()
        added = {kind: self._uploaded(kind) for kind in ("sentences", "words", "titles")} | {"links": self._accepted()}
        pairs = {kind: list(dict.fromkeys([*map(tuple, earlier.get(kind, [])), *added[kind]])) for kind in added}
        self.report(0.5)
        return fit(source, target, Examples(**pairs), self.job.arguments["orthogonal"]).to_arrays() | as_output(pairs)

    def _uploaded(self, kind: str) -> Pairs:
        from linkage_core.tables.translations import read_aligned_lines, read_text_pairs

        if (upload := self.upload(kind)) is None:
            return []
        self.log(gettext_noop("Reading “%(name)s”."), name=self.job.arguments["file_names"][kind])
        if kind == "sentences" and (translations := self.upload("translations")):
            return read_aligned_lines(read(upload), read(translations))
        return read_text_pairs(read(upload))

    def _accepted(self) -> Pairs:
        from linkage_core.embeddings.fields import title_pairs

        if not self.job.arguments["datasets"]:
            return []
        left, right = (self.input(Dataset, key) for key in self.job.arguments["datasets"])
        accepted = [(ours, theirs) for ours, theirs, label in labels(left, right)["pairs"] if label]
        if titles := title_pairs(Task(stored_table(left).table, stored_table(right).table), accepted):
            return titles
        raise InputError(gettext_noop("No link has been accepted in that linkage yet."))

    def _save(self, _: int) -> None:
        blob = self.keep_output("fit")
        arrays = open_arrays(blob)
        counts = {kind: len(pairs) for kind, pairs in values_of(arrays)[0].items()}
        fitted_to = counts | {name: self.job.arguments[name] for name in ("vectors", "orthogonal")}
        self.create(blob=blob, pairs=int(arrays["pairs"]), fitted_to=fitted_to)
        self.log(gettext_noop("Pairs used: %(used)s of %(all)s."), used=int(arrays["pairs"]), all=sum(counts.values()))


@register
class RefineMapping(FitMapping):
    name = "refine-mapping"
    title = _("Refining a mapping")

    def start(self) -> tuple["WordVectors", "WordVectors", dict[str, Any]]:
        from linkage_core.embeddings.mapping import Embeddings

        arrays = open_arrays(self.input(Mapping, self.job.arguments["mapping"]).blob)
        earlier = Embeddings.from_arrays(arrays)
        return earlier.source, earlier.target, values_of(arrays)[0]

    def form_url(self) -> str:
        return reverse("admin:embeddings_mapping_change", args=[self.job.arguments["mapping"]])
