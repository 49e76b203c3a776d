from itertools import product

import numpy as np

from linkage_core.across.fitting import Example, fit_scorer

PLACES = {"彦根": "Hikone", "函館": "Hakodate", "小樽": "Otaru", "松江": "Matsue", "倉敷": "Kurashiki"}
THINGS = {"雪": "Snow", "雨": "Rain", "月": "Moon", "猫": "Cat"}


def test_a_fitted_scorer_links_records_that_were_held_out(run):
    works = list(product(PLACES, THINGS))
    results = run(
        [f"{place}の{thing}" for place, thing in works],
        [f"{THINGS[thing]} at {PLACES[place]}" for place, thing in works],
    ).results
    left, right = results["align"]["left"], results["align"]["right"]
    pairs = {"japanese": left, "english": right, "features": results["align"]["features"]}
    held_out, true = left >= 16, left == right
    # The held-out pairs are given wrong labels, which must not be looked at.
    example = Example(results["analyse"], pairs | {"true": true ^ held_out, "used": ~held_out}, 1.0, True)
    log_odds = fit_scorer([example]).log_odds(results["analyse"], pairs | {"label": np.full(len(left), -1)})
    assert np.array_equal(log_odds[held_out] > 0, true[held_out])
