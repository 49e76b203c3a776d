import numpy as np
import pytest

from linkage_core.alignment.annotated import Annotated, read_annotated
from linkage_core.evaluation.held_out import FOLDS, compare, folds, mark_fold, trainer


def sizes(paired):
    """Sizes that are close, which the shipped model aligns; or that the annotator leaves apart."""
    return [
        Annotated.from_json(
            {
                "left": {"title": f"vase{'abcdefghijkl'[at]}", "size": str(300 + 40 * at)},
                "right": {"title": f"vase{'abcdefghijkl'[at]}", "size": str(300 + 40 * at)},
                "terms": [[f"vase{'abcdefghijkl'[at]}"] * 2] + [[str(300 + 40 * at)] * 2] * paired,
            }
        )
        for at in range(12)
    ]


def comparison(annotated, learned=()):
    return compare(np.concatenate([mark_fold(annotated, fold, None, learned) for fold in range(FOLDS)]))


def test_a_habit_that_the_current_model_lacks_shows_as_better():
    found = comparison(sizes(paired=False))
    assert (found.outcome, found.alignments, found.improved) == ("better", 12, 12)
    assert found.right_before < found.right_after == found.terms


def test_what_the_current_model_learned_from_is_not_held_out():
    annotated = sizes(paired=False)
    found = comparison(annotated, {one.key for one in annotated[:9]})
    assert (found.outcome, found.alignments) == ("too_few", 3)
    assert comparison(read_annotated(trainer(False).SHIPPED_ALIGNMENTS.read_bytes())).alignments == 0


def test_alignments_that_share_a_record_share_a_fold():
    a, b, c = sizes(paired=True)[:3]
    assert folds([a, b, c, Annotated(c.right, a.left, [])]) == [0, 1, 0, 0]


def test_a_pair_that_no_model_can_find_counts_as_missed():
    records = {"left": {"title": "雪"}, "right": {"title": "Snow Elephant"}}
    found = ["Snow"], ["Snow", "Elephant"]
    annotated = [Annotated.from_json(records | {"terms": [["雪", word] for word in words]}) for words in found]
    assert trainer(True).marks(None, annotated).tolist() == [[2, 2], [1, 2]]


@pytest.mark.parametrize(("improved", "worsened", "outcome"), [(4, 1, "unclear"), (9, 1, "better"), (0, 7, "worse")])
def test_a_small_lead_could_be_chance(improved, worsened, outcome):
    rows = [(5, 3, 4)] * improved + [(5, 4, 3)] * worsened + [(5, 5, 5)] * 10
    assert compare(np.array(rows)).outcome == outcome
