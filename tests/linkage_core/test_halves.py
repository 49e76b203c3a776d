import numpy as np

from linkage_core.halves import clipped_products, halved


def test_halving_rounds_as_numpy_does():
    random = np.random.default_rng(0)
    rows = (random.normal(size=(7, 5000)) * 10.0 ** random.integers(-3, 4, (7, 5000))).astype(np.float32)
    rows[np.abs(rows) < 1e-4] = 0
    rows[0, :2] = 1 + 2**-11, 1 + 3 * 2**-11  # ties go to the even neighbour
    np.testing.assert_array_equal(halved(rows).view(np.float16), rows.astype(np.float16))


def test_products_are_those_of_the_clipped_features():
    random = np.random.default_rng(0)
    features = random.normal(size=(100, 9)).astype(np.float16)[:, :6]
    lowest, highest, weights = -random.random(6), random.random(6), np.array([1.5, 0, -2, 0.3, 0, 4])
    expected = features.astype(float).clip(lowest, highest) @ weights
    np.testing.assert_allclose(clipped_products(features, lowest, highest, weights), expected)
