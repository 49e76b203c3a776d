import pytest

from linkage_core.japanese.romaji import fold_romaji, is_romaji, plain_letters, romanise


@pytest.mark.parametrize(
    ("kana", "spellings"),
    [
        ("とうかいどう", ["Tōkaidō", "Toukaidou", "Tôkaidô", "T^okaid^o", "Tookaidoo", "Tohkaidoh"]),
        ("しんばし", ["Shimbashi", "Shinbashi", "Sinbasi"]),
        ("はっちょう", ["Hatchō", "Hattyô"]),
        ("えど", ["Edo", "Yedo"]),
        ("かんのん", ["Kannon", "Kwannon"]),
        ("ぬまず", ["Numazu", "Numadzu"]),
        ("しゅんえい", ["Shun'ei", "Shun’ei"]),
    ],
)
def test_every_system_spells_a_word_as_its_kana_do(kana, spellings):
    assert {fold_romaji(plain_letters(spelling)) for spelling in spellings} == {romanise(kana)}


def test_english_is_told_from_romaji():
    assert is_romaji(fold_romaji("ryogoku"))
    assert not is_romaji(fold_romaji("bridge"))
