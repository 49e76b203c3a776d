from xml.etree import ElementTree

from linkage_core.evaluation.chart import chart
from linkage_core.evaluation.ranking import Scores

SCORES = Scores([0.9, 0.5, 0.4, 0.3, 0.2], [0.8, 0.9, 0.9, 1, 1], 0.7, 0.9, 0.8, 0.85, 10)


def test_names_are_drawn_as_text_and_the_picture_is_repeatable():
    scores = {"auto": SCORES, "<script>$x^$": SCORES}
    picture = chart(scores)
    assert {"auto", "<script>$x^$", "P@n (%)", "R@n (%)"} <= set(ElementTree.fromstring(picture).itertext())
    assert chart(scores) == picture
