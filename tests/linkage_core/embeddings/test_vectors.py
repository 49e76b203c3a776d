import gzip
import io
import pickle
import random

import numpy as np
import pytest
from gensim.models import KeyedVectors

from linkage_core.embeddings import skip_gram, word2vec
from linkage_core.embeddings.skip_gram_settings import SkipGram
from linkage_core.embeddings.vectors import WordVectors, unit
from linkage_core.embeddings.word2vec import read_word2vec, write_word2vec
from linkage_core.errors import InputError

TOPICS = ["snow ice frost winter", "ship sail harbour wave"]
SMALL = SkipGram(dimensions=10, threads=1)


def sentences():
    chance = random.Random(0)
    return [" ".join(chance.choices(TOPICS[at % 2].split(), k=8)) for at in range(3000)]


def test_equation_1_is_the_mean_of_the_known_words():
    vectors = WordVectors(["storm", "fuji"], np.array([[1, 0], [0, 4]], np.float32))
    assert vectors.means([["storm", "below", "fuji"], ["below"], []]).tolist() == [[0.5, 2], [0, 0], [0, 0]]


def test_the_defaults_are_the_papers():
    assert (SkipGram().window, SkipGram().dimensions) == (10, 200)


def test_words_of_one_topic_end_up_together_and_the_same_every_time(monkeypatch):
    monkeypatch.setattr(skip_gram, "CHARACTERS_PER_BATCH", 50_000)
    progress = []
    vectors = skip_gram.train(iter(sentences()), SMALL, progress.append)
    snow, ice, ship = unit(vectors.means([["snow"], ["ice"], ["ship"]]))
    assert snow @ ice > snow @ ship + 0.3
    assert len(progress) > SMALL.epochs and progress == sorted(progress) and progress[-1] == pytest.approx(1)
    assert np.array_equal(vectors.matrix, skip_gram.train(sentences(), SMALL).matrix)


def test_a_corpus_without_frequent_words_is_refused():
    with pytest.raises(InputError, match="too small"):
        skip_gram.train(["a few words"], SMALL)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(("binary", "header"), [(True, True), (False, True), (False, False)])
def test_reads_what_gensim_writes(tmp_path, pack, binary, header):
    theirs = KeyedVectors(5)
    theirs.add_vectors(["Tōkaidō", "廣重", "tokaido"], np.random.default_rng(0).normal(size=(3, 5)))
    theirs.save_word2vec_format(tmp_path / "vectors", binary=binary, write_header=header)
    ours = read_word2vec(io.BytesIO(pack((tmp_path / "vectors").read_bytes())))
    assert ours.words == ["tokaido", "広重"]
    assert np.array_equal(ours.matrix, theirs.vectors[:2])


def test_gensim_reads_what_we_write(tmp_path):
    with (tmp_path / "vectors").open("wb") as file:
        write_word2vec(WordVectors(["雪", "snow"], np.array([[1, 2], [3, 4]])), file)
    assert KeyedVectors.load_word2vec_format(tmp_path / "vectors", binary=True)["snow"].tolist() == [3, 4]


def test_only_the_most_frequent_words_of_a_huge_file_are_read(monkeypatch):
    monkeypatch.setattr(word2vec, "MAX_WORDS", 2)
    assert read_word2vec(io.BytesIO(b"9000000 2\r\na 1 2\r\nb 3 4\r\nc 5")).words == ["a", "b"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no word vectors"),
        (pickle.dumps({"snow": [1, 2]}), "no word vectors"),
        (b"5 100000\n", "no word vectors"),
        (b"3 2\na 1 2\nb 3 4\n", "Word 3 "),
        (b"2 2\na 1 2\nb 3\n", "Word 2 "),
        (b"2 2\na 1 2\nb nan 1\n", "Word 2 "),
        (b"1 2\na \x00\x00\x80", "Word 1 "),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_word2vec(io.BytesIO(data))
