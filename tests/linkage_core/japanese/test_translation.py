from linkage_core.japanese.translation import translate


def test_each_content_word_gets_its_first_gloss():
    assert translate("信州の雪と櫻") == ["Shinano Province", "snow", "cherry tree"]


def test_a_name_that_has_no_gloss_is_romanised():
    assert translate("保永堂") != []
    assert all(word.isascii() for word in translate("保永堂"))


def test_nothing_translates_to_nothing():
    assert translate("　") == []
