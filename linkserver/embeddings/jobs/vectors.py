"""Making one language's word vectors."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from linkage_core.arrays import Arrays
from linkage_core.embeddings.skip_gram_settings import SkipGram
from linkage_core.errors import gettext_noop
from linkserver.blobs.storage import cached_path, open_arrays, store_arrays
from linkserver.embeddings.models import Corpus, Vectors
from linkserver.jobs.kinds import Stage, register
from linkserver.jobs.products import Producing

READING_SHARE = 0.15  # of the time that training takes


class MakingVectors(Producing):
    product = Vectors
    stage_titles = {"train": _("Learning the words"), "load": _("Reading the file"), "save": _("Saving")}

    def save(self, stage: str, trained_on: dict[str, Any] | None = None) -> None:
        blob = self.keep_output(stage)
        words, dimensions = open_arrays(blob)["vectors"].shape
        self.create(blob=blob, words=words, dimensions=dimensions, trained_on=trained_on)
        self.log(gettext_noop("Words with a vector: %(count)s."), count=words)


@register
class TrainVectors(MakingVectors):
    name = "train-vectors"
    title = _("Training word vectors")

    def stages(self) -> list[Stage]:
        trained_on = {"corpora": self.job.arguments["names"], **self.job.arguments["settings"]}
        return [
            Stage("train", self._train, store=store_arrays),
            Stage("save", lambda _: self.save("train", trained_on), writes=True),
        ]

    def _train(self, _: int) -> Arrays:
        from linkage_core.embeddings.skip_gram import train

        corpora = [self.input(Corpus, key) for key in self.job.arguments["corpora"]]
        settings = SkipGram(**self.job.arguments["settings"])
        return train(
            self._passages(corpora), settings, lambda done: self.report(READING_SHARE + (1 - READING_SHARE) * done)
        ).to_arrays()

    def _passages(self, corpora: Sequence[Corpus]) -> Iterator[str]:
        from linkage_core.embeddings.corpus import passages

        read, size = 0, max(1, sum(corpus.blob.size for corpus in corpora))
        for corpus in corpora:
            self.log(gettext_noop("Reading “%(name)s”."), name=corpus.name)
            with cached_path(corpus.blob).open("rb") as file:
                for passage in passages(file):
                    self.report(READING_SHARE * (read + file.tell()) / size)
                    yield passage
            read += corpus.blob.size


@register
class LoadVectors(MakingVectors):
    name = "load-vectors"
    title = _("Loading word vectors")

    def stages(self) -> list[Stage]:
        return [Stage("load", self._load, store=store_arrays), Stage("save", lambda _: self.save("load"), writes=True)]

    def _load(self, _: int) -> Arrays:
        from linkage_core.embeddings.word2vec import read_word2vec

        upload = self.upload("vectors")
        assert upload is not None
        with cached_path(upload).open("rb") as file:
            return read_word2vec(file, lambda: self.report(file.tell() / upload.size)).to_arrays()

    def form_url(self) -> str:
        return reverse("admin:embeddings_vectors_upload")
