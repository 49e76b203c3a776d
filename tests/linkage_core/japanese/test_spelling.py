import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkage_core.japanese.spelling import fold_spelling, modernise, origins


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("廣重 驛 圖", "広重 駅 図"),
        ("髙嶋 冨士 渡舩", "高島 富士 渡船"),
        ("ｶﾞﾝﾀﾞﾑ　ＡＢ１", "がんだむ AB1"),
        ("夕すゞみ", "夕すずみ"),
        ("佐々木", "佐佐木"),
        ("ゑちぜん", "えちぜん"),
        ("市ケ谷", "市が谷"),
        ("春ノ雨", "春之雨"),
        ("葛\U000e0100飾", "葛飾"),
    ],
)
def test_two_spellings_of_a_text_fold_alike(one, other):
    assert fold_spelling(one) == fold_spelling(other)


def test_different_words_stay_apart():
    assert fold_spelling("かき") != fold_spelling("かぎ")


def test_origins_lead_back_to_the_text_as_written():
    assert modernise("ｶﾞ㍻川") == "ガ平成川"
    assert origins("ｶﾞ㍻川") == [0, 2, 2, 3, 4]


@settings(derandomize=True, max_examples=300)
@given(st.text() | st.text("かカｶﾞゝゞ々〳〵/\\″川\u3099\ufe00\u1100\u1161"))
def test_every_modern_character_has_an_origin(text):
    assert len(origins(text)) == len(fold_spelling(text)) + 1
