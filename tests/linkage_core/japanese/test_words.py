from linkage_core.japanese.words import tokenise, words


def test_tokenising_drops_punctuation():
    assert tokenise("雪の朝、橋を渡る。") == ["雪", "の", "朝", "橋", "を", "渡る"]


def test_an_inflected_word_has_its_dictionary_form():
    assert words("渡った")[0].lemma == "渡る"


def test_a_text_longer_than_sudachi_takes_is_covered_whole():
    assert words("山と川" * 6000)[-1].end == 18000
