import pytest

from linkage_core.text.english import Part, terms
from linkage_core.text.stems import stem


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The Heron's Walk at T^oky^o", ["heron", "walk", "tokyo"]),
        ("Sixty-nine Views, No. 07", ["69", "views", "7"]),
        ("One Hundred Eight Heroes II", ["108", "heroes", "2"]),
        ("Two, Three", ["2", "3"]),
    ],
)
def test_terms_are_the_words_and_numbers_with_meaning(text, words):
    assert [term.word for term in terms(text)] == words


def test_brackets_and_a_named_series_are_told_from_the_title():
    text = "Rain (Ame), from the series Seasons (Shiki)"
    found = [(text[term.start : term.end], term.part) for term in terms(text)]
    assert found == [("Rain", Part.TITLE), ("Ame", Part.BRACKET), ("Seasons", Part.SERIES), ("Shiki", Part.SERIES)]


@pytest.mark.parametrize("words", ["view views viewing", "beauty beauties", "goose geese", "bridge bridges"])
def test_inflections_share_a_stem(words):
    assert len({stem(word) for word in words.split()}) == 1
