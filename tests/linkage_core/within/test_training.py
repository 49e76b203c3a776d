import numpy as np
import pytest

from linkage_core.alignment.annotated import Annotated, read_annotated
from linkage_core.alignment.model import Crf
from linkage_core.errors import InputError
from linkage_core.text.similarities import SIMILARITIES
from linkage_core.within.presets import TABLE_2, TABLE_3, shipped
from linkage_core.within.training import SHIPPED_ALIGNMENTS, examples, fit, train_crf

ANNOTATED = read_annotated(SHIPPED_ALIGNMENTS.read_bytes())


def test_the_presets_have_the_papers_rows():
    assert (len(set(TABLE_2)), len(set(TABLE_3))) == (23, 7)


@pytest.mark.parametrize("name", ["default", "table 2", "table 3"])
def test_the_shipped_models_are_what_the_command_trains(name):
    trained = fit(Crf.untrained(SIMILARITIES, shipped(name).features), ANNOTATED)
    assert trained.trained_on["pairs"] >= 58
    np.testing.assert_allclose(trained.weights, shipped(name).weights, atol=0.05)


def test_it_aligns_pairs_that_it_was_not_trained_on():
    crf = fit(Crf.untrained(SIMILARITIES, shipped("default").features), ANNOTATED[::2])
    matches, labels, *_ = examples(crf, ANNOTATED[1::2])
    assert (crf.align(matches).labels == labels).mean() > 0.9


def test_it_learns_a_rule_for_the_users_own_column():
    sizes = [
        Annotated.from_json(
            {
                "left": {"title": "Carp", "size": f"{n}"},
                "right": {"title": "Carp", "size": f"{n + 1}"},
                "terms": [["Carp", "Carp"]],
            }
        )
        for n in range(20, 40)
    ]
    for crf, aligned_as_marked in (shipped("default"), False), (train_crf(sizes), True):
        matches, labels, *_ = examples(crf, sizes)
        assert (crf.align(matches).labels == labels).all() == aligned_as_marked


def test_alignments_across_languages_do_not_train_it():
    with pytest.raises(InputError, match="one language"):
        train_crf([Annotated.from_json({"left": {"title": "夜の雪"}, "right": {"title": "Night Snow"}, "terms": []})])
