import re

import pytest

from linkage_core.japanese.searching import search_pattern

FOUND = [
    ("kanagawa", "神奈川沖浪裏"),
    ("かながわ", "神奈川沖浪裏"),
    ("ｶﾅｶﾞﾜ", "Under the Wave off Kanagawa"),
    ("神奈川", "Under the Wave off Kanagawa"),
    ("広重", "歌川廣重"),
    ("廣重", "歌川広重"),
    ("Hiroshige", "歌川廣重"),
    ("歌川広重", "Utagawa Hiroshige"),
    ("tokaido", "the Tōkaidō Road"),
    ("tokaido", "To\u0304kaido\u0304"),
    ("toukaidou", "TÔKAIDÔ"),
    ("Tōkaidō", "東海道五拾三次"),
    ("東海道", "Tōkaidō"),
    ("fuji", "冨士"),
    ("富士", "Mount Fuji"),
    ("日本橋", "Nihombashi"),
    ("nihombashi", "日本橋"),
    ("八景", "Ōmi hakkei"),
    ("namiura", "神奈川沖浪裏"),
    ("yushima", "ユシマテンマングウ"),
    ("ガラス", "ｶﾞﾗｽ"),
    ("保土ヶ谷", "保土ケ谷"),
    ("代々木", "代々木"),
    ("ＡＢ１２", "ab12"),
    ("ab12", "ＡＢ１２"),
    ("(1857)", "（1857）"),
    ("straße", "Straße"),
]


@pytest.mark.parametrize(("typed", "text"), FOUND)
def test_a_word_is_found_however_it_is_written(typed, text):
    assert re.search(search_pattern(typed), text)


@pytest.mark.parametrize(
    ("typed", "text"),
    [("江戸", "Macedonia"), ("moon", "雷門"), ("kanagawa", "品川"), ("a.c", "abc"), ("'", "abc"), ("の", "No. 5")],
)
def test_other_words_are_not(typed, text):
    assert not re.search(search_pattern(typed), text)
