import numpy as np

from linkage_core.arrays import offsets
from linkage_core.retrieval.tfidf import NO_VECTORS, SHORTLIST, cosines, index, neighbours, vectors
from linkage_core.text.interning import MULTIPLIER


def of(records):
    hashes = (np.concatenate(records).astype(np.uint64) + np.uint64(1)) * MULTIPLIER
    return vectors(offsets(map(len, records)), hashes, np.ones(len(hashes), np.float32), NO_VECTORS)


def test_cosines_and_neighbours_are_those_of_a_dense_product():
    random = np.random.default_rng(0)
    records = [random.zipf(1.3, 12) % 500 for _ in range(120)]
    dense = np.zeros((120, 500))
    for at, keys in enumerate(records):
        dense[at, keys] = 1
    dense *= np.log(121 / np.maximum(dense.sum(0), 1))
    dense /= np.linalg.norm(dense, axis=1, keepdims=True)
    expected = dense @ dense.T - 2 * np.eye(120)

    found = of(records)
    left, right = neighbours(found, index(found, np.arange(120), 0, 120), range(120), 3, 3)
    np.testing.assert_allclose(cosines(found, left, right), expected[left, right], atol=1e-5)
    assert {*zip(left, right, strict=True)} >= {*enumerate(expected.argmax(1))}


def test_many_copies_cost_no_more_for_each_and_are_all_reached():
    found = of([np.array([1, 2])] * 6000 + [np.array([3])] * 2)
    left, right = neighbours(found, index(found, np.arange(6002), 0, 6000), range(6000), 10, 10)
    assert np.bincount(left).max() <= SHORTLIST
    assert len(set(left)) == 6000 and (right < 6000).all()
