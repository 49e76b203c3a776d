from dataclasses import replace
from math import nan

import numpy as np
import pytest

from linkage_core import pipeline
from linkage_core.embeddings.equations import date_similarity, midpoints, record_similarity
from linkage_core.embeddings.glossing import Translator
from linkage_core.errors import InputError
from linkage_core.links import links
from linkage_core.methods import method_for
from linkage_core.tables import read_table
from linkage_core.task import Artist, GlossaryEntry, Settings, Task

AUTHORITY = [Artist(["歌川広重", "広重", "Utagawa Hiroshige"]), Artist(["二代歌川広重", "Utagawa Hiroshige II"], 2)]


def task_of(left, right, **settings):
    return Task(read_table(left.encode()), read_table(right.encode()), settings=Settings("translation", **settings))


def ranking(task):
    return [link.right_id for link in links(task, pipeline.run(pipeline.stages(task)))]


@pytest.mark.parametrize(
    ("fields", "score"),
    [
        ((0.5, 1, 0.25, 1), 0.5 * 0.5 + 0.3 * 1 + 0.2 * 0.25),
        ((0.5, 1, 0.25, 0), 0),
        ((0.5, nan, 0.25, nan), (0.5 * 0.5 + 0.2 * 0.25) / 0.7),
        ((0.5, nan, nan, 1), 0.5),
        ((nan, nan, 1, 1), 0.2 / 0.7),
    ],
)
def test_equation_2(fields, score):
    assert record_similarity(*np.array(fields), Settings(alpha=0.5, beta=0.3, gamma=0.2)) == pytest.approx(score)


def test_equation_3_compares_midpoints():
    dates = midpoints(["ca. 1830–32", "1837", "1900", "not dated"])
    assert date_similarity(midpoints(["天保2年～4年"]), dates, 10) == pytest.approx([0.9, 0.5, 0, nan], nan_ok=True)


@pytest.mark.parametrize("wrong", [{"alpha": 0}, {"beta": -1}, {"gamma": nan}, {"d_max": 0}, {"top": 0}])
def test_impossible_settings_are_refused(wrong):
    with pytest.raises(InputError):
        Settings(**wrong)


@pytest.mark.parametrize(
    ("left", "right", "factor"),
    [
        ("廣重〈1〉", "Hiroshige Utagawa", 1),
        ("歌川広重", "Utagawa Hiroshige II", 0),
        ("歌川広重2", "Utagawa Hiroshige II", 1),
        ("歌川広重", "Kawase Hasui", 0),
        ("川瀬巴水", "Utagawa Hiroshige", nan),
        ("歌川広重", "unknown", nan),
        ("Kawase Hasui", "Hasui, Kawase; Ito Shinsui", 1),
    ],
)
def test_the_artist_factor_is_an_exact_match_through_the_authority_list(left, right, factor):
    task = task_of(f'id,title,artist\n1,雪,"{left}"', f'id,title,artist\n1,Snow,"{right}"')
    method = method_for(replace(task, authority=AUTHORITY))
    features = method.align(method.analyse(), np.array([0]), np.array([0]))
    assert features[0, 3] == pytest.approx(factor, nan_ok=True)


def test_the_weights_decide_between_title_and_date():
    files = "id,title,date\n1,雪の橋,1850", "id,title,date\ntitle,Snow Bridge,1900\ndate,Snow Temple,1850"
    assert ranking(task_of(*files, gamma=0)) == ["title", "date"]
    assert ranking(task_of(*files, gamma=2)) == ["date", "title"]
    assert ranking(task_of(*files, gamma=2, d_max=1000)) == ["title", "date"]


def test_a_column_of_translations_replaces_the_dictionary():
    files = "id,title,mine\n1,凱風快晴,Red Fuji\n2,雪,", "id,title\nred,Red Fuji\nsnow,Snow"
    assert ranking(task_of(*files, translation_column="mine")) == ["red", "snow"]
    with pytest.raises(InputError, match="column called “theirs”"):
        ranking(task_of(*files, translation_column="theirs"))


def test_the_glossary_comes_before_the_dictionary():
    translate = Translator([GlossaryEntry("凱風快晴", "Red Fuji"), GlossaryEntry("雪", "rain", correct=False)])
    assert translate("凱風快晴と雪") == "Red Fuji snow"


def test_many_equal_candidates_are_kept_by_id():
    right = "id,title\n" + "".join(f"e{at:02},Snow\n" for at in reversed(range(50)))
    assert ranking(task_of("id,title\n1,雪", right, top=30))[:30] == [f"e{at:02}" for at in range(30)]


def test_accepting_an_unlikely_pair_does_not_make_every_pair_a_match():
    right = "id,title\n" + "".join(f"e{at},Snow at Place{at} Temple\n" for at in range(20))
    task = replace(task_of("id,title\n1,雪\n2,雪の夜", right), labels={("1", "e7"): True})
    assert [link[:2] for link in links(task, pipeline.run(pipeline.stages(task))) if link.match] == [("1", "e7")]
