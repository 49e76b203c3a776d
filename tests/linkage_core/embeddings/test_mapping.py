import io
import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ortho_group

from linkage_core.embeddings.mapping import Examples, fit, read_embeddings, write_embeddings
from linkage_core.embeddings.vectors import WordVectors
from linkage_core.errors import InputError
from linkage_core.evaluation.methods import measure
from linkage_core.tables import read_table
from linkage_core.task import Settings, Task

# Two made-up languages in one script: the word b7 translates a7, and its vector is a rotation of a7's.
ROTATION = ortho_group.rvs(12, random_state=0).astype(np.float32)
A = WordVectors([f"a{at}" for at in range(60)], np.random.default_rng(0).normal(size=(60, 12)).astype(np.float32))
B = WordVectors([f"b{at}" for at in range(60)], A.matrix @ ROTATION)


def translations(count, length, seed=0):
    chance = random.Random(seed)
    texts = [" ".join(chance.sample(A.words, length)) for _ in range(count)]
    return [(text, text.replace("a", "b")) for text in texts]


def task_of(pairs, embeddings):
    tables = (
        read_table(("id,title\n" + "".join(f"r{at},{pair[side]}\n" for at, pair in enumerate(pairs))).encode())
        for side in (0, 1)
    )
    return Task(*tables, settings=Settings("embedding"), embeddings=embeddings.to_arrays())


@pytest.mark.parametrize("orthogonal", [False, True])
@pytest.mark.parametrize("kind", Examples._fields)
def test_recovers_the_mapping_from_any_kind_of_pair(kind, orthogonal):
    pairs = translations(200, 1 if kind == "words" else 6)
    assert fit(A, B, Examples(**{kind: pairs}), orthogonal).matrix == pytest.approx(ROTATION, abs=0.03)


def test_either_language_may_come_first_in_a_file():
    pairs = translations(50, 6)
    assert np.array_equal(fit(A, B, Examples([pair[::-1] for pair in pairs])).matrix, fit(A, B, Examples(pairs)).matrix)


def test_the_orthogonal_mapping_is_a_rotation_even_from_few_pairs():
    matrix = fit(A, B, Examples(translations(3, 6)), orthogonal=True).matrix
    assert matrix @ matrix.T == pytest.approx(np.eye(12), abs=1e-5)


def test_the_word_pair_variant_leaves_out_phrases_and_unknown_words():
    assert fit(A, B, Examples(words=[("a1", "b1"), ("a1 a2", "b1"), ("a3", "c3")])).pairs == 1


def test_titles_improve_a_mapping_from_too_few_sentences():
    few = Examples(translations(4, 6))
    errors = [abs(fit(A, B, it).matrix - ROTATION).mean() for it in (few, few._replace(titles=translations(20, 3, 1)))]
    assert errors[1] < errors[0] / 3


@pytest.mark.parametrize("order", [1, -1])
def test_links_any_two_languages_whichever_is_on_the_left(order):
    task = task_of([pair[::order] for pair in translations(30, 3, 1)], fit(A, B, Examples(translations(100, 6))))
    assert measure(task, [(id_, id_) for id_ in task.left.ids]).precision_at[0] == 1


def test_titles_that_refined_the_mapping_and_labelled_records_are_not_evaluated():
    titles = translations(30, 3, 1)
    task = task_of(titles, fit(A, B, Examples(translations(100, 6), links=titles[:10])))
    assert measure(replace(task, labels={("r29", "r29"): True}), [(id_, id_) for id_ in task.left.ids]).records == 19


def test_vectors_of_other_languages_are_refused():
    with pytest.raises(InputError, match="two languages"):
        fit(A, B, Examples([("雪", "snow")]))
    with pytest.raises(InputError, match="two languages"):
        measure(task_of([("snow", "rain")], fit(A, B, Examples(translations(9, 6)))), [("r0", "r0")])


def test_a_stored_mapping_reads_back_and_holds_no_pickle():
    written, file = fit(A, B, Examples(translations(20, 6))), io.BytesIO()
    write_embeddings(written, file)
    assert np.array_equal(read_embeddings(file).embed([["a1"]], True), written.embed([["a1"]], True))
    pickled = io.BytesIO()
    np.savez(pickled, **written.to_arrays() | {"matrix": np.array([{}], object)})
    for bad in pickled, io.BytesIO(b"text"):
        with pytest.raises(InputError, match="not a mapping"):
            read_embeddings(bad)
